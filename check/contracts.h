#pragma once

#include "core/judgement.h"
#include "core/schedule.h"

namespace shapefuzz {

/// Why a maintainer may hold that a step which was run by itself owes nothing
/// more, although it has that finding. `before` is the text that it was given.
std::optional<std::string> findContract(const Step &step,
                                        llvm::StringRef before,
                                        const Judgement &finding);

} // namespace shapefuzz
