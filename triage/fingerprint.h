#pragma once

#include "triage/signature.h"
#include "triage/traits.h"

// The one answer to "is this the same bug?"

namespace shapefuzz {

/// All that tells one bug from another. It is sharpest for a reduced case.
struct Fingerprint {
  // A known-bugs file has only these.
  Symptom symptom;
  bool disputed = false;
  /// See formOf and effectOf.
  Traits form;
  Traits effect;
  uint64_t blameRevision = 1;
  bool isReduced = true;

  /// The judgement without its programs and data.
  Judgement gist;
  std::string signature;
  /// The search for the guilty pattern gives up on a large program.
  bool isLarge = false;

  auto storedPart() const {
    return std::tie(symptom, disputed, form, effect, blameRevision);
  }
};

Fingerprint fingerprintOf(const Report &report, bool isReduced = true);

/// It has no form.
Fingerprint fingerprintOf(const Judgement &judgement);

/// What the answer is for. Calling a new bug old is worse than calling an old
/// one new, so those that can hide a bug for longer ask for more.
enum class Strictness {
  /// A regression case still fails: the same kind of verdict, in the same pass
  /// if `held` names one.
  Replay,
  /// A failure is counted for a finding: the same signature.
  Repeat,
  /// It may well be the same bug: the symptom of `held`, and all of its form.
  Likely,
  /// Two findings are one. The more their symptoms agree, the less their forms
  /// must. It is symmetric.
  Duplicate,
  /// A finding is a known bug. A pass in common asks more of the form.
  Known,
  /// A finding shows the cause of a reproducer that the same compiler has just
  /// failed on. The symptom must be the same, but the op may be its twin.
  Listed,
  /// A candidate may replace the case that is being reduced: the same verdict,
  /// blame, diagnostic and planted fault. It may lose a dispute, but gain none.
  Reduction,
};

/// Whether `other` shows the bug of `held`. Where one is from before its
/// target's blame got finer, only the blame that both have counts.
bool isSameBug(const Fingerprint &held, const Fingerprint &other,
               Strictness strictness);

/// The text in lower case, with one word for reads, writes, loads and stores,
/// since a transform treats them alike.
std::string withoutTwins(llvm::StringRef text);

/// A number for each, which those of one bug share. The groups do not depend on
/// the order of `prints`, and a case that is like two others does not join
/// them.
std::vector<size_t> groupByBug(llvm::ArrayRef<const Fingerprint *> prints);

} // namespace shapefuzz
