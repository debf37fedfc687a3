#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/campaign_folder.h"

#include <list>

namespace shapefuzz {

/// Keeps a campaign's findings at one for each bug, in its folder and in its
/// statistics.
///
/// A failure first joins the finding that has its signature. Where that is
/// coarse, a few repeats are kept as samples; one that reduces to another form
/// splits off as a finding. A finding that reduces to the form of an older one
/// becomes its duplicate, as does one that shows the same shipped bug. Merged
/// campaigns can leave several findings with one signature, and each of those
/// is a duplicate until it is reduced.
class Ledger {
public:
  /// What a reduction may bring, most first.
  enum class Stake {
    /// It fails the job, unless reduction shows it to be a known bug.
    NewFinding,
    /// A repeat that its finding's form does not explain.
    Suspect,
    Little
  };

  /// Something that waits for the reducer.
  struct Waiting {
    const Finding *finding = nullptr;
    bool isSample = false;
    /// It is new, and a known-bugs file has its culprit.
    bool mayBeKnown = false;
    Stake stake = Stake::Little;
  };

  Ledger(CampaignFolder &folder, const CampaignOptions &options,
         CampaignObserver &observer)
      : folder(folder), options(options), observer(observer) {}

  /// Reads what the folder holds, none of which is new, and marks known bugs.
  llvm::Error load();

  /// Stores a case that did not pass, or raises a count, and gives the id. A
  /// case without a judgement of its own cannot be a sample.
  llvm::Expected<std::string> record(const Report &report, Handling handling);

  /// Takes a result of the reducer for the finding or sample `id`.
  llvm::Error noteReduction(const std::string &id,
                            std::optional<Report> smaller, bool finished);

  /// Takes what the present compiler makes of a stored finding's cases.
  llvm::Error noteFix(const std::string &id, bool isFixed);

  /// Without the samples.
  std::vector<const Finding *> findings() const;

  /// Oldest first.
  std::vector<Waiting> waiting() const;
  /// Shipped ones, or the user's.
  bool hasKnownBugs() const;

  /// Sets `newFindings` and `perhapsKnown`.
  void summarize(CampaignResult &result) const;

  /// Whether two findings show one bug, whatever the reducer may yet do.
  static bool areSurelyOneBug(const Finding &one, const Finding &other);

private:
  struct Entry {
    Entry(Finding finding, bool isSample);

    void describe();
    bool countsAsNew() const {
      return !isSample &&
             (hasComeBack ? !finding.duplicateOf : finding.isNew() && !isOld);
    }

    /// A sample is a duplicate of the finding whose count it is part of.
    Finding finding;
    bool isSample;
    /// Of the original, and of the smallest case.
    Fingerprint first;
    Fingerprint print;
    /// It counted as a finding of its own before this run.
    bool isOld = false;
    bool isAnnounced = false;
    /// It was fixed before this run, and fails again.
    bool hasComeBack = false;
    /// It is a duplicate only until it is reduced, of a finding that has been.
    bool isUnproven = false;
    /// The folder is behind.
    bool isChanged = false;
    /// In this run: the repeats that its form explains, and the others.
    uint64_t explained = 0;
    uint64_t unexplained = 0;
    /// For a sample of this run: it is one of the former.
    bool isExplained = false;
    /// The shipped bug that its own smallest case shows, once that was asked.
    std::optional<BugLink> shipped;
    bool isLookedUp = false;
  };

  Finding startFinding(const Report &report, std::string id) const;
  llvm::Error recordInconclusive(const Report &report, const std::string &id);
  std::string freeId(std::string wanted) const;
  Entry *find(const std::string &id);
  std::vector<Entry *> peersOf(const Fingerprint &failure);
  llvm::Error addRepeat(Entry &owner, const Report &report, Handling handling,
                        bool isExplained);
  llvm::Error settle(Entry &sample);
  const Entry &standInFor(const Entry &pending);
  void lookUp(Entry &entry) const;
  std::vector<size_t> groupsOf(llvm::ArrayRef<Entry *> stored) const;
  void markDuplicates();
  void markKnown();
  llvm::Error flush();
  llvm::Error regroup();

  CampaignFolder &folder;
  const CampaignOptions &options;
  CampaignObserver &observer;
  /// Oldest first.
  std::list<Entry> entries;
};

} // namespace shapefuzz
