#pragma once

#include "replay/replayer.h"
#include "reports/finding.h"

namespace shapefuzz {

/// The bugs of a regression corpus. One holds for a compiler as long as its
/// reproducer fails there.
class KnownCorpus {
public:
  /// The folder of the `corpus/` that came with this program.
  static std::filesystem::path shippedFolder();

  /// `folder` has `corpus/mlir` and `corpus/iree`.
  KnownCorpus(std::filesystem::path folder, const CaseRunner &runner,
              InputMaker makeInputs);

  /// The bug that a failure of the runner's compiler shows. It runs those
  /// reproducers that may match, each once in its life.
  std::optional<BugLink> find(const Report &report, bool isReduced);

private:
  struct Entry {
    RegressionCase regression;
    /// Of its cause.
    BugLink citation;
    bool isTried = false;
    /// Absent if it no longer fails.
    std::optional<Fingerprint> print;
  };

  void read();
  const std::optional<Fingerprint> &printOf(Entry &entry);

  std::filesystem::path folder;
  const TargetKind &kind;
  Replayer replayer;
  std::optional<std::vector<Entry>> entries;
};

} // namespace shapefuzz
