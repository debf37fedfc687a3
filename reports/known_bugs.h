#pragma once

#include "reports/finding.h"
#include "triage/fingerprint.h"

namespace shapefuzz {

/// An entry of a known-bugs file.
struct KnownBug {
  BugLink citation;
  /// It holds for a compiler whose name has one of these in it as whole words:
  /// "IREE 3.1" covers 3.1.0 and not 3.14.0.
  std::vector<std::string> compilers;
  /// One for each reduced case.
  std::vector<Fingerprint> cases;

  bool holdsFor(llvm::StringRef compiler) const;
};

using KnownBugs = std::vector<KnownBug>;

/// Errors name the entry and its fault.
llvm::Expected<KnownBugs> parseKnownBugs(llvm::StringRef json);
/// The entries of all the files.
llvm::Expected<KnownBugs> readKnownBugs(llvm::ArrayRef<std::string> paths);

/// The text of a known-bugs file, which may be empty, with a reduced finding
/// added to the entry that has the citation's link, or to a new one. Without a
/// name, a new entry is called after the blame. All else in the file stays.
llvm::Expected<std::string> addKnownBug(llvm::StringRef json,
                                        const Finding &finding,
                                        const BugLink &citation);

/// The entry with a case that shows the same bug as `print`, which is
/// `finding.fingerprint()`.
const KnownBug *findKnownBug(const KnownBugs &bugs, const Finding &finding,
                             const Fingerprint &print);

/// Whether reduction may yet make the finding match.
bool mayBecomeKnown(const KnownBugs &bugs, const Finding &finding,
                    const Fingerprint &print);

} // namespace shapefuzz
