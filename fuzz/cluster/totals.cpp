#include "fuzz/cluster/totals.h"

#include "core/files.h"
#include "triage/signature.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;

namespace {

/// Calls `change` on each number that adds up, with its twin in `part`.
template <typename Change>
void zipCounters(Statistics &whole, const Statistics &part, Change change) {
  for (auto field :
       {&Statistics::cases, &Statistics::runnable, &Statistics::onDevice,
        &Statistics::unblamed, &Statistics::avoided, &Statistics::tested,
        &Statistics::sameAsBaseline})
    change(whole.*field, part.*field);
  for (auto field : {&Statistics::seconds, &Statistics::reductionSeconds})
    change(whole.*field, part.*field);
  for (auto field :
       {&ProofCounts::proved, &ProofCounts::refuted, &ProofCounts::unknown})
    change(whole.proofs.*field, part.proofs.*field);
  change(whole.proofs.seconds, part.proofs.seconds);
  auto changeEach = [&](auto field) {
    for (const auto &[key, count] : part.*field)
      change((whole.*field)[key], count);
  };
  changeEach(&Statistics::verdicts);
  changeEach(&Statistics::opCounts);
  changeEach(&Statistics::patterns);
  for (const auto &[pass, counts] : part.passes)
    for (auto [name, field] : kPassCounts)
      change(whole.passes[pass].*field, counts.*field);
}

} // namespace

llvm::Expected<Totals> Totals::read(const CampaignFolder &folder) {
  Statistics own = folder.statistics;
  Totals totals;
  totals.history = std::exchange(own.featureHistory, {});
  if (std::string name = std::exchange(own.merged, ""); !name.empty()) {
    fs::path file = folder.path() / kMergedFolder / name;
    llvm::Expected<std::string> record = readFile(file.native());
    if (!record)
      return record.takeError();
    for (llvm::StringRef line :
         llvm::split(llvm::StringRef(*record).rtrim(), '\n')) {
      llvm::Expected<Statistics> part = parseStatistics(line);
      if (!part)
        return llvm::createFileError(file.native(), part.takeError());
      zipCounters(own, *part, [](auto &left, auto taken) {
        left -= std::min(left, taken);
      });
      totals.campaigns[part->campaign] = *part;
    }
  }
  if (!own.campaign.empty())
    totals.campaigns[own.campaign] = own;
  return totals;
}

bool Totals::add(const Totals &other) {
  if (history.empty())
    history = other.history;
  bool grew = false;
  for (const auto &[name, part] : other.campaigns) {
    auto [held, isNew] = campaigns.try_emplace(name, part);
    bool isLater = std::tie(part.cases, part.seconds) >
                   std::tie(held->second.cases, held->second.seconds);
    if (isLater)
      held->second = part;
    grew |= isNew || isLater;
  }
  return grew;
}

llvm::Error Totals::save(CampaignFolder &folder) const {
  if (campaigns.empty())
    return folder.saveStatistics();
  const Statistics &before = folder.statistics;
  Statistics sum{.findings = before.findings,
                 .duplicates = before.duplicates,
                 .known = before.known,
                 .reduced = before.reduced,
                 .featureHistory = history,
                 .old = before.old,
                 .unconfirmed = before.unconfirmed};
  decltype(sum.features) features;
  std::string record;
  for (const Statistics &part : llvm::make_second_range(campaigns)) {
    zipCounters(sum, part, [](auto &total, auto more) { total += more; });
    features |= part.features;
    record += toJson(part).dump() + "\n";
  }
  if (features.count() > (history.empty() ? 0 : history.back().features))
    sum.reach(llvm::filter_to_vector(
        llvm::seq_inclusive<uint16_t>(0, UINT16_MAX),
        [&](uint16_t feature) { return features.test(feature); }));
  sum.features = features;
  sum.merged = idOf(record) + ".jsonl";
  folder.statistics = sum;

  // stats.json names its record, so that a kill leaves a pair that fits.
  fs::path records = folder.path() / kMergedFolder;
  if (llvm::Error error = makeFolder(records.native()))
    return error;
  if (llvm::Error error = replaceFile((records / sum.merged).native(), record))
    return error;
  if (llvm::Error error = folder.saveStatistics())
    return error;
  std::error_code ignored;
  for (const fs::path &file : fs::directory_iterator(records, ignored))
    if (file.filename() != sum.merged &&
        llvm::StringRef(file.filename().native()).contains(".jsonl"))
      fs::remove(file, ignored);
  return llvm::Error::success();
}

} // namespace shapefuzz
