#include "fuzz/campaign/terminal_view.h"
#include "fuzz/cluster/merge.h"
#include "tools/fuzz_command.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

CommandResult mergeCommand(const MergeArguments &arguments) {
  FuzzArguments campaign{.folder = arguments.folder};
  campaign.knownBugs = arguments.knownBugs;
  llvm::Expected<CampaignOptions> options = campaignOptionsOf(campaign);
  if (!options)
    return options.takeError();
  std::vector<MergeInput> inputs;
  for (const std::string &path : arguments.paths) {
    std::error_code absent;
    if (!std::filesystem::equivalent(path, options->folder, absent))
      if (llvm::Error error =
              MergeInput::read(path).moveInto(inputs.emplace_back()))
        return error;
  }
  TerminalView view;
  llvm::Expected<CampaignResult> result =
      mergeCampaigns(inputs, *options, view);
  if (!result)
    return result.takeError();

  nlohmann::ordered_json json = toJson(result->totals);
  json.update({{"new_findings", result->newFindings},
               {"folder", options->folder.native()}});
  llvm::outs() << (arguments.json ? formatJson(json)
                                  : formatSummary(*result, *options, {}));
  return ExitStatus::Fine;
}

} // namespace shapefuzz
