#include "fuzz/campaign/case_supply.h"

#include "fuzz/feedback/breeder.h"
#include "llvm/ADT/StableHashing.h"

namespace shapefuzz {

CaseSupply::CaseSupply(const CampaignOptions &options, CampaignFolder &folder)
    : folder(folder) {
  if (options.feedback)
    corpus.emplace(options.corpus.empty() ? options.folder / kCorpusFolder
                                          : options.corpus);
  for (auto [number, seed] : llvm::enumerate(options.seeds))
    unexplored.push_back(
        asGiven(seed, llvm::stable_hash_combine(options.seed, number,
                                                folder.statistics.cases)));
}

llvm::Error CaseSupply::refresh() {
  std::vector<std::string> found;
  llvm::Error error =
      corpus ? corpus->refresh().moveInto(found) : llvm::Error::success();
  llvm::move(found, std::back_inserter(unexplored));
  return error;
}

Assignment CaseSupply::assignmentFor(Cursor &driver) {
  Assignment assignment;
  if (corpus)
    assignment.entries =
        llvm::ArrayRef(corpus->entries)
            .drop_front(std::exchange(driver.entries, corpus->entries.size()));
  assignment.seeds = llvm::ArrayRef(seeds).drop_front(
      std::exchange(driver.seeds, seeds.size()));
  if (!unexplored.empty()) {
    assignment.assigned = std::move(unexplored.front());
    unexplored.pop_front();
  }
  return assignment;
}

llvm::Error CaseSupply::learnFrom(const FuzzedCase &fuzzed) {
  // A seed that its own passes decline may do for others.
  Verdict verdict = regressionVerdictOf(fuzzed.outcome.judgement);
  if (fuzzed.isSeed && (verdict == Verdict::Pass || isFinding(verdict)))
    seeds.push_back(*decodeRecipe(fuzzed.recipe)->base);
  if (!corpus || !fuzzed.isWorthMutating ||
      !corpus->offer(fuzzed.recipe, fuzzed.outcome.features))
    return llvm::Error::success();
  return folder.reserve.write(
      [&] { return corpus->store(corpus->entries.back()); });
}

} // namespace shapefuzz
