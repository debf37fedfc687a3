#pragma once

#include "fuzz/campaign/campaign.h"
#include "tools/commands.h"

// What `merge` and `slurm` share with `fuzz`.

namespace shapefuzz {

/// Reads the known bugs, and fills in the defaults.
llvm::Expected<CampaignOptions>
campaignOptionsOf(const FuzzArguments &arguments);

ExitStatus exitStatusOf(const CampaignResult &result);

} // namespace shapefuzz
