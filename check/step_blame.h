#pragma once

#include "check/step_trial.h"

// Each adds the blame to a finding, as far down as it can be demonstrated, and
// the IR around it.

namespace shapefuzz {

/// `finding` is what is wrong with snapshot `index` of the trace, or with its
/// failure if `index` is one past the last. `oracle`, if given, holds for the
/// snapshot before. Within a transform schedule, `finding` becomes that of the
/// first op that fails.
void blameStep(const Workbench &bench, const Trace &trace, size_t index,
               Oracle oracle, Judgement &finding);

/// The oracles cannot tell which of the snapshots after `right`, up to `wrong`,
/// is the first that is wrong.
void blameStretch(const Trace &trace, size_t right, size_t wrong,
                  Judgement &finding);

/// The first pass after snapshot `index`, which is not the last.
const std::string &passAfter(const Trace &trace, size_t index);

} // namespace shapefuzz
