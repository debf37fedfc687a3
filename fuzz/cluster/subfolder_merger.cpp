#include "fuzz/cluster/subfolder_merger.h"

#include "fuzz/campaign/ledger.h"
#include "fuzz/cluster/folder_contents.h"

namespace shapefuzz {

namespace fs = std::filesystem;
using Subfolder = CampaignFolder::Subfolder;
using Parts = decltype(Finding::merged);

namespace {

/// The same for all copies of a finding, and no other: two campaigns with one
/// seed meet a case at different nanoseconds.
std::string originOf(const Finding &finding) {
  return idOf(llvm::formatv("{0} {1} {2} {3}", finding.seed, finding.firstCase,
                            llvm::bit_cast<uint64_t>(finding.firstSeconds),
                            finding.original.tested.program)
                  .str());
}

Parts partsOf(const Finding &finding, const std::string &campaign) {
  Parts parts = finding.merged;
  uint64_t own = finding.count;
  for (uint64_t part : llvm::make_second_range(parts))
    own -= std::min(own, part);
  if (parts.empty())
    parts[originOf(finding)] = own;
  else if (own > 0)
    parts[idOf(originOf(finding) + campaign)] += own;
  return parts;
}

/// A case for another compiler or other flags keeps a folder of its own, where
/// it can be replayed and reduced.
bool canJoin(const Finding &held, const Finding &incoming) {
  const Report &one = held.original;
  const Report &other = incoming.original;
  return one.setup.compiler == other.setup.compiler &&
         one.setup.flags == other.setup.flags &&
         (incoming.fixed || !held.fixed) &&
         (one.tested.program == other.tested.program ||
          Ledger::areSurelyOneBug(held, incoming));
}

/// Whether `held` gained a better reduced case or a mark.
bool improve(Finding &held, const Finding &incoming) {
  bool isBetter = rankOf(incoming) < rankOf(held) && incoming.reduced &&
                  canJoin(held, incoming);
  if (isBetter) {
    held.reduced = incoming.reduced;
    held.reductionPending = incoming.reductionPending;
  }
  bool gainsMark = incoming.known && !held.known;
  if (gainsMark)
    held.known = incoming.known;
  // A finding is fixed and comes back by turns, so this orders its states.
  bool isLater = std::pair(incoming.comebacks, incoming.fixed) >
                 std::pair(held.comebacks, held.fixed);
  if (isLater)
    std::tie(held.comebacks, held.fixed) =
        std::pair(incoming.comebacks, incoming.fixed);
  return isBetter || gainsMark || isLater;
}

} // namespace

ReductionRank rankOf(const Finding &finding) {
  return {!finding.reduced, finding.reductionPending,
          finding.smallest().tested.program.size()};
}

Finding &SubfolderMerger::hold(Finding finding) {
  Finding &held = byId[finding.id];
  held = std::move(finding);
  bySignature[signatureOf(held.original.judgement)].push_back(&held);
  for (const auto &[part, cases] : held.merged)
    if (cases > 0)
      byPart[part] = &held;
  return held;
}

llvm::Error SubfolderMerger::load() {
  llvm::Expected<std::vector<Finding>> stored = folder.read(subfolder);
  if (!stored)
    return stored.takeError();
  for (Finding &finding : *stored) {
    Parts parts = partsOf(finding, folder.statistics.campaign);
    if (std::exchange(finding.merged, parts) != parts)
      if (llvm::Error error =
              writeCounts(folder.pathOf(subfolder, finding.id), finding))
        return error;
    hold(std::move(finding));
  }
  return llvm::Error::success();
}

Finding *SubfolderMerger::homeOf(const Finding &incoming) {
  auto namesake = byId.find(incoming.id);
  if (namesake == byId.end())
    return nullptr;
  if (subfolder == Subfolder::Inconclusive)
    return &namesake->second;
  if (auto holder = byPart.find(originOf(incoming)); holder != byPart.end())
    return holder->second;
  std::vector<Finding *> &peers =
      bySignature[signatureOf(incoming.original.judgement)];
  auto twin = llvm::find_if(
      peers, [&](const Finding *peer) { return canJoin(*peer, incoming); });
  return twin == peers.end() ? nullptr : *twin;
}

/// Writes each finding that changes, except for `home`.
llvm::Error SubfolderMerger::count(const Finding &incoming,
                                   const std::string &campaign, Finding &home) {
  for (const auto &[part, cases] : partsOf(incoming, campaign)) {
    if (cases == 0)
      continue;
    Finding &holder = *byPart.try_emplace(part, &home).first->second;
    uint64_t &taken = holder.merged[part];
    if (cases <= taken)
      continue;
    holder.count += cases - std::exchange(taken, cases);
    if (&holder != &home)
      if (llvm::Error error =
              writeCounts(folder.pathOf(subfolder, holder.id), holder))
        return error;
  }
  return llvm::Error::success();
}

llvm::Error SubfolderMerger::take(const CampaignFolder &input,
                                  const std::string &id) {
  fs::path from = input.pathOf(subfolder, id);
  llvm::Expected<Finding> incoming = readFinding(from);
  if (!incoming)
    return incoming.takeError();
  Finding *home = homeOf(*incoming);
  bool needsWriting = !home || improve(*home, *incoming);
  if (!home) {
    Finding copy = *incoming;
    while (byId.contains(copy.id))
      copy.id = idOf(copy.id + originOf(copy));
    copy.count = 0;
    copy.merged = {{originOf(copy), 0}};
    home = &hold(std::move(copy));
  }
  uint64_t before = home->count;
  if (llvm::Error error = count(*incoming, input.statistics.campaign, *home))
    return error;
  fs::path to = folder.pathOf(subfolder, home->id);
  if (needsWriting || home->count != before)
    if (llvm::Error error = needsWriting ? folder.write(subfolder, *home)
                                         : writeCounts(to, *home))
      return error;
  homes[from] = home->id;
  return copyAdditions(*incoming, from, to);
}

llvm::Error SubfolderMerger::takeSamples(const CampaignFolder &input) {
  llvm::Expected<std::vector<Finding>> samples = input.read(Subfolder::Samples);
  if (!samples)
    return samples.takeError();
  for (Finding &sample : *samples) {
    if (byId.contains(sample.id) || folder.has(Subfolder::Samples, sample.id))
      continue;
    auto home =
        homes.find(input.pathOf(subfolder, sample.duplicateOf.value_or("")));
    if (home != homes.end())
      sample.duplicateOf = home->second;
    if (llvm::Error error = folder.write(Subfolder::Samples, sample))
      return error;
  }
  return llvm::Error::success();
}

} // namespace shapefuzz
