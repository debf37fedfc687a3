#include "fuzz/campaign/ledger.h"

namespace shapefuzz {

using Subfolder = CampaignFolder::Subfolder;

namespace {

constexpr int kMostSamples = 3;
constexpr size_t kMostInconclusive = 256;

/// The 1st, 2nd, 4th, 8th... repeat that the finding's form does not explain,
/// and the 4th, 16th, 64th... that it does.
bool isSampled(uint64_t repeat, bool isExplained) {
  return llvm::isPowerOf2_64(repeat) &&
         (!isExplained || (repeat > 1 && llvm::Log2_64(repeat) % 2 == 0));
}

/// A miscompile for which no rewrite is blamed: its pass has room for many.
bool needsEvidence(const Fingerprint &print) {
  return isMiscompile(print.symptom.kind) && print.symptom.isCoarse() &&
         !print.symptom.namesPattern();
}

template <typename T>
void update(T &field, const T &value, bool &isChanged) {
  isChanged |= field != value;
  field = value;
}

} // namespace

Ledger::Entry::Entry(Finding finding, bool isSample)
    : finding(std::move(finding)), isSample(isSample) {
  describe();
  if (const auto &mark = this->finding.known; mark && mark->isShipped()) {
    shipped = mark;
    isLookedUp = true;
  }
}

void Ledger::Entry::describe() {
  first = fingerprintOf(finding.original.judgement);
  print = finding.fingerprint();
  // Once its case has been blamed anew, a coarser blame stands for no others.
  first.blameRevision = print.blameRevision;
  isLookedUp = false;
}

bool Ledger::areSurelyOneBug(const Finding &one, const Finding &other) {
  Fingerprint print = one.fingerprint();
  return !((one.reductionPending || other.reductionPending) &&
           print.symptom.isCoarse()) &&
         isSameBug(print, other.fingerprint(), Strictness::Duplicate);
}

llvm::Error Ledger::load() {
  for (Subfolder subfolder : {Subfolder::Findings, Subfolder::Samples}) {
    llvm::Expected<std::vector<Finding>> stored = folder.read(subfolder);
    if (!stored)
      return stored.takeError();
    for (Finding &finding : *stored) {
      // A kill may have come between the two steps of a split.
      if (!find(finding.id))
        entries.emplace_back(std::move(finding),
                             subfolder == Subfolder::Samples);
      else if (subfolder == Subfolder::Samples)
        if (llvm::Error error = folder.removeSample(finding.id))
          return error;
    }
  }
  entries.sort([](const Entry &a, const Entry &b) {
    return a.finding.firstCase < b.finding.firstCase;
  });
  for (Entry &entry : entries)
    entry.isAnnounced = !entry.isSample;
  if (llvm::Error error = regroup())
    return error;
  for (Entry &entry : entries) {
    const Finding &finding = entry.finding;
    // A later finding may part two reduced ones, and makes neither new.
    const Entry *root =
        entry.isSample ? nullptr : find(finding.duplicateOf.value_or(""));
    entry.isOld = entry.isAnnounced =
        finding.isNew() || (root && !finding.known && finding.isReduced() &&
                            root->finding.isReduced());
  }
  return llvm::Error::success();
}

Finding Ledger::startFinding(const Report &report, std::string id) const {
  return {.id = std::move(id),
          .original = report,
          .seed = options.seed,
          .firstCase = folder.statistics.cases,
          .firstSeconds = folder.statistics.seconds};
}

std::string Ledger::freeId(std::string wanted) const {
  while (folder.has(Subfolder::Findings, wanted) ||
         folder.has(Subfolder::Samples, wanted))
    wanted = idOf(wanted);
  return wanted;
}

Ledger::Entry *Ledger::find(const std::string &id) {
  auto found = llvm::find_if(
      entries, [&](const Entry &entry) { return entry.finding.id == id; });
  return found == entries.end() ? nullptr : &*found;
}

std::vector<Ledger::Entry *> Ledger::peersOf(const Fingerprint &failure) {
  std::vector<Entry *> peers;
  for (Entry &entry : entries)
    if (!entry.isSample && !entry.finding.fixed &&
        (isSameBug(entry.first, failure, Strictness::Repeat) ||
         isSameBug(entry.print, failure, Strictness::Repeat)))
      peers.push_back(&entry);
  return peers;
}

llvm::Error Ledger::recordInconclusive(const Report &report,
                                       const std::string &id) {
  if (folder.has(Subfolder::Inconclusive, id))
    return folder.countRepeat(Subfolder::Inconclusive, id);
  if (folder.count(Subfolder::Inconclusive) >= kMostInconclusive)
    return llvm::Error::success();
  return folder.write(Subfolder::Inconclusive, startFinding(report, id));
}

llvm::Expected<std::string> Ledger::record(const Report &report,
                                           Handling handling) {
  std::string id = signatureOf(report.judgement);
  auto idUnless = [&](llvm::Error error) -> llvm::Expected<std::string> {
    if (error)
      return error;
    return id;
  };
  if (!isFinding(report.judgement.verdict))
    return idUnless(recordInconclusive(report, id));

  Fingerprint print = fingerprintOf(report, /*isReduced=*/false);
  std::vector<Entry *> peers = peersOf(print);
  if (peers.empty()) {
    id = freeId(id);
    entries.emplace_back(startFinding(report, id), /*isSample=*/false)
        .isChanged = true;
    return idUnless(regroup());
  }
  auto fit = [&](Entry *peer) {
    return std::pair(isSameBug(peer->print, print, Strictness::Likely),
                     peer->finding.isReduced()
                         ? sharedBy(peer->print.form, print.form).size()
                         : 0);
  };
  Entry *owner = *std::ranges::max_element(peers, {}, fit);
  id = owner->finding.id;
  return idUnless(addRepeat(*owner, report, handling, fit(owner).first));
}

llvm::Error Ledger::addRepeat(Entry &owner, const Report &report,
                              Handling handling, bool isExplained) {
  const std::string &id = owner.finding.id;
  bool isUnconfirmed = needsEvidence(fingerprintOf(report.judgement));
  ++owner.finding.count;
  owner.finding.unconfirmed += isUnconfirmed;
  folder.statistics.unconfirmed += isUnconfirmed;
  if (llvm::Error error =
          folder.has(Subfolder::Findings, id)
              ? folder.countRepeat(Subfolder::Findings, id, isUnconfirmed)
              : folder.write(Subfolder::Findings, owner.finding))
    return error;
  auto isSuchASample = [&](const Entry &entry) {
    return entry.isSample && entry.finding.duplicateOf == id &&
           entry.isExplained == isExplained;
  };
  if (!options.reduce || handling != Handling::Checked ||
      !symptomOf(report.judgement).isCoarse() ||
      llvm::count_if(entries, isSuchASample) >= kMostSamples ||
      !((isUnconfirmed && !isExplained) ||
        isSampled(++(isExplained ? owner.explained : owner.unexplained),
                  isExplained)))
    return llvm::Error::success();
  Entry &sample = entries.emplace_back(
      startFinding(report, freeId(idOf(id + report.tested.program))),
      /*isSample=*/true);
  sample.finding.duplicateOf = id;
  sample.isExplained = isExplained;
  return folder.write(Subfolder::Samples, sample.finding);
}

llvm::Error Ledger::noteReduction(const std::string &id,
                                  std::optional<Report> smaller,
                                  bool finished) {
  Entry *entry = find(id);
  if (!entry)
    return llvm::Error::success();
  if (smaller)
    entry->finding.reduced = std::move(smaller);
  entry->finding.reductionPending = !finished;
  entry->describe();
  entry->isChanged = true;
  return regroup();
}

llvm::Error Ledger::noteFix(const std::string &id, bool isFixed) {
  Entry *entry = find(id);
  if (!entry || std::exchange(entry->finding.fixed, isFixed) == isFixed)
    return llvm::Error::success();
  entry->isChanged = true;
  if (!isFixed) {
    ++entry->finding.comebacks;
    entry->hasComeBack = true;
    entry->isAnnounced = false;
  }
  // A duplicate that still fails now stands for itself, and has been seen.
  for (Entry &other : entries)
    other.isOld |= !other.isSample && other.finding.duplicateOf == id;
  return regroup();
}

std::vector<const Finding *> Ledger::findings() const {
  std::vector<const Finding *> all;
  for (const Entry &entry : entries)
    if (!entry.isSample)
      all.push_back(&entry.finding);
  return all;
}

/// Drops a reduced sample that shows a finding's bug, and makes any other a
/// finding.
llvm::Error Ledger::settle(Entry &sample) {
  Entry *counted = find(sample.finding.duplicateOf.value_or(""));
  std::vector<Entry *> peers = peersOf(sample.first);
  lookUp(sample);
  auto twin = llvm::find_if(peers, [&](Entry *peer) {
    lookUp(*peer);
    // Two shipped bugs are two, and a silent miscompile must match one itself.
    if (peer->shipped && (sample.shipped || needsEvidence(sample.print)))
      return peer->shipped == sample.shipped;
    return isSameBug(peer->print, sample.print, Strictness::Duplicate);
  });
  bool splits = twin == peers.end() && sample.finding.isReduced();
  if (splits && llvm::any_of(peers, [](Entry *peer) {
        return peer->finding.reductionPending;
      }))
    return llvm::Error::success();

  Entry *owner = splits ? &sample : twin == peers.end() ? counted : *twin;
  if (counted && counted->finding.unconfirmed > 0 &&
      sample.finding.isReduced()) {
    --counted->finding.unconfirmed;
    counted->isChanged = true;
  }
  if (counted && owner != counted && counted->finding.count > 1) {
    --counted->finding.count;
    owner->finding.count += !splits;
    for (Entry *changed : {counted, owner})
      if (!changed->isSample)
        if (llvm::Error error =
                folder.write(Subfolder::Findings, changed->finding))
          return error;
  }
  std::string id = sample.finding.id;
  if (splits) {
    sample.isSample = false;
    sample.isChanged = true;
    if (llvm::Error error = folder.write(Subfolder::Findings, sample.finding))
      return error;
  } else {
    entries.remove_if([&](const Entry &entry) { return &entry == &sample; });
  }
  return folder.removeSample(id);
}

/// The finding that its first case would have been counted for, which may be
/// itself.
const Ledger::Entry &Ledger::standInFor(const Entry &pending) {
  const std::string &signature = pending.first.signature;
  std::vector<Entry *> peers = peersOf(pending.first);
  std::erase_if(
      peers, [&](Entry *peer) { return peer->first.signature != signature; });
  return **std::ranges::min_element(peers, {}, [&](Entry *peer) {
    return std::tuple(
        peer->finding.reductionPending,
        !peer->finding.isReduced() ||
            !isSameBug(peer->print, pending.print, Strictness::Likely),
        peer->finding.id != signature);
  });
}

void Ledger::lookUp(Entry &entry) const {
  if (options.dropsShippedMarks)
    entry.shipped.reset();
  if (!options.findShippedBug || entry.finding.fixed ||
      std::exchange(entry.isLookedUp, true))
    return;
  // A large program holds the ops of many bugs.
  entry.shipped = entry.finding.reductionPending && needsEvidence(entry.print)
                      ? std::nullopt
                      : options.findShippedBug(entry.finding.smallest(),
                                               entry.finding.isReduced());
}

/// By shipped bug, and else by form. One that is merely like a shipped bug
/// joins it, unless it is a silent miscompile.
std::vector<size_t> Ledger::groupsOf(llvm::ArrayRef<Entry *> stored) const {
  std::vector<size_t> groups = groupByBug(llvm::map_to_vector(
      stored, [](const Entry *entry) { return &entry->print; }));
  std::map<std::pair<std::string, bool>, size_t> byCause;
  std::map<size_t, size_t> causeOfGroup;
  for (auto [entry, group] : llvm::zip(stored, groups))
    if (entry->shipped) {
      size_t cause = byCause
                         .try_emplace({entry->shipped->reproducer,
                                       entry->print.gist.mayBeRegression()},
                                      stored.size() + byCause.size())
                         .first->second;
      causeOfGroup.try_emplace(std::exchange(group, cause), cause);
    }
  for (auto [entry, group] : llvm::zip(stored, groups))
    if (auto cause = causeOfGroup.find(group);
        cause != causeOfGroup.end() && !needsEvidence(entry->print))
      group = cause->second;
  // One patch lies between the two compilers, so a pass has one regression.
  std::map<std::string, size_t> byPass;
  for (size_t index : llvm::seq(stored.size()))
    if (const Judgement &gist = stored[index]->print.gist;
        gist.baseline == OnBaseline::Passes && gist.blame && gist.blame->pass) {
      size_t own = groups[index];
      std::ranges::replace(
          groups, own,
          byPass.try_emplace(*gist.blame->pass, own).first->second);
    }
  return groups;
}

void Ledger::markDuplicates() {
  std::vector<Entry *> stored;
  for (Entry &entry : entries)
    if (!entry.isSample) {
      lookUp(entry);
      stored.push_back(&entry);
    }
  // The oldest of a group stands for it, unless that one alone is fixed.
  std::vector<size_t> groups = groupsOf(stored);
  std::map<size_t, const Entry *> oldest;
  std::map<size_t, const Entry *> oldestFailing;
  std::map<const Entry *, const Entry *> roots;
  for (auto [entry, group] : llvm::zip(stored, groups)) {
    roots[entry] = oldest.try_emplace(group, entry).first->second;
    if (!entry->finding.fixed)
      roots[entry] = oldestFailing.try_emplace(group, entry).first->second;
  }
  for (Entry *entry : stored) {
    const Entry *root = roots[entry];
    entry->isUnproven = false;
    // One that others repeat stays, so that no duplicate has duplicates.
    if (entry->finding.reductionPending && !entry->finding.fixed &&
        !entry->finding.merged.empty() &&
        llvm::count(llvm::make_second_range(roots), entry) == 1) {
      const Entry &standIn = standInFor(*entry);
      root = roots[&standIn];
      entry->isUnproven = !standIn.finding.reductionPending;
    }
    update(entry->finding.duplicateOf,
           root == entry ? std::nullopt : std::optional(root->finding.id),
           entry->isChanged);
  }
}

/// A finding is also known by the form of one of its duplicates.
void Ledger::markKnown() {
  std::map<std::string, BugLink> marks;
  for (const Entry &entry : entries) {
    const Finding &finding = entry.finding;
    if (entry.isSample)
      continue;
    std::optional<BugLink> mark = finding.known;
    if (options.knownBugs) {
      const KnownBug *bug =
          findKnownBug(*options.knownBugs, finding, entry.print);
      mark = bug ? std::optional(bug->citation) : std::nullopt;
    }
    if (!mark || mark->isShipped())
      mark = entry.shipped;
    if (!mark)
      continue;
    marks[finding.id] = *mark;
    if (!finding.duplicateOf || entry.isUnproven)
      continue;
    // The user's word goes before ours.
    BugLink &rootsMark =
        marks.try_emplace(*finding.duplicateOf, *mark).first->second;
    if (rootsMark.isShipped() && !mark->isShipped())
      rootsMark = *mark;
  }
  for (Entry &entry : entries) {
    auto mark = marks.find(entry.finding.id);
    update(entry.finding.known,
           mark == marks.end() ? std::nullopt : std::optional(mark->second),
           entry.isChanged);
  }
}

llvm::Error Ledger::flush() {
  Statistics &totals = folder.statistics;
  totals.findings = totals.duplicates = totals.known = totals.reduced =
      totals.old = totals.unconfirmed = 0;
  for (Entry &entry : entries) {
    const Finding &finding = entry.finding;
    bool isChanged = std::exchange(entry.isChanged, false);
    if (isChanged)
      if (llvm::Error error = folder.write(entry.isSample ? Subfolder::Samples
                                                          : Subfolder::Findings,
                                           finding))
        return error;
    if (entry.isSample)
      continue;
    bool standsAlone = !finding.duplicateOf;
    ++(standsAlone ? totals.findings : totals.duplicates);
    totals.known += standsAlone && finding.known;
    totals.old += standsAlone && finding.original.judgement.isOld();
    totals.unconfirmed += finding.unconfirmed;
    totals.reduced += standsAlone && finding.isReduced();
    if (!isChanged)
      continue;
    std::filesystem::path path = folder.pathOf(Subfolder::Findings, finding.id);
    if (entry.countsAsNew() && !std::exchange(entry.isAnnounced, true))
      observer.onNewFinding(finding.original.judgement, path);
    else
      observer.onUpdate(finding, path);
  }
  return llvm::Error::success();
}

llvm::Error Ledger::regroup() {
  for (Entry &entry : llvm::make_early_inc_range(entries))
    if (entry.isSample && !entry.finding.reductionPending)
      if (llvm::Error error = settle(entry))
        return error;
  markDuplicates();
  markKnown();
  return flush();
}

std::vector<Ledger::Waiting> Ledger::waiting() const {
  std::vector<Waiting> waiting;
  for (const Entry &entry : entries) {
    const Finding &finding = entry.finding;
    if (!finding.reductionPending || finding.fixed)
      continue;
    bool isSuspect = entry.isSample && !entry.isExplained &&
                     !finding.original.judgement.isOld();
    waiting.push_back(
        {&finding, entry.isSample,
         finding.isNew() && !entry.isOld && options.knownBugs &&
             mayBecomeKnown(*options.knownBugs, finding, entry.print),
         entry.countsAsNew() ? Stake::NewFinding
         : isSuspect         ? Stake::Suspect
                             : Stake::Little});
  }
  return waiting;
}

bool Ledger::hasKnownBugs() const {
  return options.findShippedBug || options.knownBugs;
}

void Ledger::summarize(CampaignResult &result) const {
  result.newFindings =
      llvm::count_if(entries, std::mem_fn(&Entry::countsAsNew));
  result.perhapsKnown =
      llvm::count_if(waiting(), [](Waiting entry) { return entry.mayBeKnown; });
}

} // namespace shapefuzz
