#include "fuzz/cluster/merge.h"

#include "fuzz/campaign/ledger.h"
#include "fuzz/cluster/folder_contents.h"
#include "llvm/Support/FileSystem.h"

namespace shapefuzz {

namespace fs = std::filesystem;
using Subfolder = CampaignFolder::Subfolder;

namespace {

llvm::Error checkIsCampaign(const fs::path &root) {
  if (std::error_code error = llvm::sys::fs::access(
          root.native(), llvm::sys::fs::AccessMode::Exist))
    return llvm::createFileError(root.native(), error);
  if (llvm::sys::fs::exists((root / kStatisticsFile).native()) ||
      llvm::sys::fs::is_directory((root / kFindingsFolder).native()))
    return llvm::Error::success();
  return llvm::createStringError("there is no campaign in '" + root.native() +
                                 "': it has no " + kStatisticsFile +
                                 " and no " + kFindingsFolder + " folder");
}

/// The best reduced go first, so that they keep their ids and the others join
/// them.
llvm::Error takeSubfolder(SubfolderMerger &merger, Subfolder subfolder,
                          llvm::ArrayRef<MergeInput> inputs) {
  std::vector<std::pair<const MergeInput::Item *, const MergeInput *>> queue;
  for (const MergeInput &input : inputs)
    for (const MergeInput::Item &item : input.items)
      if (item.subfolder == subfolder)
        queue.emplace_back(&item, &input);
  std::ranges::sort(queue, {}, [](auto entry) {
    auto [item, input] = entry;
    return std::tuple(item->rank, input, item);
  });
  if (llvm::Error error = merger.load())
    return error;
  for (auto [item, input] : queue)
    if (llvm::Error error = merger.take(input->folder, item->id))
      return error;
  return llvm::Error::success();
}

llvm::Error takeAll(llvm::ArrayRef<MergeInput> inputs,
                    const CampaignOptions &options) {
  llvm::Expected<CampaignFolder> folder = CampaignFolder::open(options.folder);
  if (!folder)
    return folder.takeError();
  llvm::Expected<Totals> totals = Totals::read(*folder);
  if (!totals)
    return totals.takeError();
  SubfolderMerger findings(*folder, Subfolder::Findings);
  if (llvm::Error error = takeSubfolder(findings, Subfolder::Findings, inputs))
    return error;
  SubfolderMerger inconclusive(*folder, Subfolder::Inconclusive);
  if (llvm::Error error =
          takeSubfolder(inconclusive, Subfolder::Inconclusive, inputs))
    return error;
  for (const MergeInput &input : inputs) {
    // The samples of a campaign that has not grown may have been settled here.
    if (totals->add(input.totals))
      if (llvm::Error error = findings.takeSamples(input.folder))
        return error;
    if (llvm::Error error = copyCorpus(input.folder.path() / kCorpusFolder,
                                       options.folder / kCorpusFolder))
      return error;
  }
  CampaignObserver silent;
  if (llvm::Error error = Ledger(*folder, options, silent).load())
    return error;
  return totals->save(*folder);
}

} // namespace

llvm::Expected<MergeInput> MergeInput::read(const fs::path &root) {
  if (llvm::Error error = checkIsCampaign(root))
    return error;
  MergeInput input;
  if (llvm::Error error = CampaignFolder::view(root).moveInto(input.folder))
    return error;
  if (llvm::Error error = Totals::read(input.folder).moveInto(input.totals))
    return error;
  for (Subfolder subfolder :
       {Subfolder::Findings, Subfolder::Inconclusive, Subfolder::Samples}) {
    llvm::Expected<std::vector<Finding>> stored = input.folder.read(subfolder);
    if (!stored)
      return stored.takeError();
    for (const Finding &finding : *stored)
      input.items.push_back({subfolder, finding.id, rankOf(finding)});
  }
  return input;
}

llvm::Expected<CampaignResult> mergeCampaigns(llvm::ArrayRef<MergeInput> inputs,
                                              const CampaignOptions &options,
                                              CampaignObserver &observer) {
  llvm::Expected<Baseline> baseline = Baseline::read(options.folder);
  if (!baseline)
    return baseline.takeError();
  if (llvm::Error error = takeAll(inputs, options))
    return error;
  return baseline->compare(observer);
}

llvm::Expected<Baseline> Baseline::read(const fs::path &root) {
  // Whoever opens the folder next sets aside what is damaged.
  auto ignore = [](const fs::path &, llvm::StringRef) -> llvm::Error {
    return llvm::Error::success();
  };
  llvm::Expected<CampaignFolder> folder = CampaignFolder::view(root, ignore);
  if (!folder)
    return folder.takeError();
  llvm::Expected<std::vector<Finding>> findings =
      folder->read(Subfolder::Findings, ignore);
  if (!findings)
    return findings.takeError();
  Baseline baseline;
  baseline.root = root;
  baseline.totals = folder->statistics;
  for (const Finding &finding : *findings)
    if (!finding.duplicateOf)
      baseline.bugs[finding.id] = finding.comebacks;
  return baseline;
}

llvm::Expected<CampaignResult>
Baseline::compare(CampaignObserver &observer) const {
  llvm::Expected<CampaignFolder> folder = CampaignFolder::view(root);
  if (!folder)
    return folder.takeError();
  llvm::Expected<std::vector<Finding>> findings =
      folder->read(Subfolder::Findings);
  if (!findings)
    return findings.takeError();
  std::set<std::string> old;
  for (const Finding &finding : *findings)
    if (bugs.contains(finding.id))
      old.insert(finding.duplicateOf.value_or(finding.id));
  CampaignResult result{.totals = folder->statistics, .resumedFrom = totals};
  for (const Finding &finding : *findings)
    if (auto held = bugs.find(finding.id);
        (finding.isNew() && !old.contains(finding.id)) ||
        (held != bugs.end() && !finding.fixed &&
         finding.comebacks > held->second)) {
      ++result.newFindings;
      observer.onNewFinding(finding.original.judgement,
                            folder->pathOf(Subfolder::Findings, finding.id));
    }
  return result;
}

} // namespace shapefuzz
