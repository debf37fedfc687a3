#pragma once

#include "fuzz/check/whole/subject.h"

namespace shapefuzz {

/// The compile of the subject failed, as `finding` says, while `pass` ran. Adds
/// the blame, the IR before the pass, and a command if one replays it.
void blameRunningPass(const Subject &subject, const RunningPass &pass,
                      Judgement &finding);

/// The first pass up to the end of dispatch creation that changes the result:
/// a finding with its blame and evidence. Otherwise it is the word on the last
/// form, with a blame that holds the passes that could not be judged, if any.
Judgement blameFrontHalf(const Subject &subject);

/// The subject's module, which holds `dispatches`, is wrong as `finding` says,
/// and no earlier form was shown to be. Adds the CodegenEvidence.
void blameCodegen(const Subject &subject, llvm::ArrayRef<Dispatch> dispatches,
                  Judgement &finding);

} // namespace shapefuzz
