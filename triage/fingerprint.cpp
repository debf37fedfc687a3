#include "triage/fingerprint.h"

#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {
namespace {

/// A reducer cannot remove all that is chance, so two forms are alike when they
/// share half of all their traits.
bool areAlike(const Traits &one, const Traits &other) {
  return likeness(one, other) >= 0.5;
}

bool overlap(const Traits &one, const Traits &other) {
  return one == other || !sharedBy(one, other).empty();
}

bool haveLikeForms(const Fingerprint &one, const Fingerprint &other) {
  const Symptom &first = one.symptom;
  const Symptom &second = other.symptom;
  if (one.disputed != other.disputed)
    return false;
  bool sameCulprit = first.culprit == second.culprit;
  bool sameWords = first.kind == second.kind && first.frames == second.frames &&
                   first.words == second.words;
  if (sameWords &&
      (first.needsNoCulprit() || (sameCulprit && !first.words.empty())))
    return overlap(one.form, other.form);
  // Several passes and schedule ops call the same transform.
  if (!sameCulprit)
    return sameWords && one.form == other.form && !one.effect.empty() &&
           one.effect == other.effect;
  // What only shows with a dynamic shape, and in another way, has another
  // cause.
  if (!sameWords &&
      one.form.contains(kDynamicShape) != other.form.contains(kDynamicShape))
    return false;
  // A broken pattern miscompiles, leaves invalid IR or crashes, as the shapes
  // fall. A whole pass has room for many crashes and refusals.
  if (first.namesPattern())
    return areAlike(one.form, other.form);
  return !first.needsNoCulprit() && !second.needsNoCulprit() &&
         first.kind == second.kind && areAlike(one.form, other.form);
}

bool isLikely(const Fingerprint &held, const Fingerprint &other) {
  return held.symptom == other.symptom && held.disputed == other.disputed &&
         std::ranges::includes(other.form, held.form);
}

bool isKnown(const Fingerprint &known, const Fingerprint &other) {
  if (other.symptom.namesPattern())
    return haveLikeForms(known, other) ||
           (!other.isReduced && isLikely(known, other));
  if (!haveLikeForms(known, other))
    return false;
  if (other.symptom.words != known.symptom.words)
    return other.form == known.form;
  bool isSilent = other.symptom.frames.empty() && other.symptom.words.empty();
  return !isSilent || std::ranges::includes(other.form, known.form);
}

/// What a pattern rewrites besides its own op is chance.
Traits listedFormOf(const Fingerprint &print, bool isOfPattern) {
  Traits form;
  for (const std::string &trait : print.form)
    if (!isOfPattern || !trait.starts_with("rewrites "))
      form.insert(withoutTwins(trait));
  return form;
}

/// A verifier names the op first, and may end with the op's text.
std::string complaintOf(const Symptom &symptom) {
  constexpr size_t kMostBytes = 48;
  llvm::StringRef words = symptom.words;
  if (words.contains(" op "))
    words = words.split(" op ").second;
  return withoutTwins(words.str()).substr(0, kMostBytes);
}

Culprit stepOf(const Fingerprint &print) {
  Blame blame = print.gist.blame.value_or(Blame{});
  return Culprit::of({.pass = blame.pass, .scheduleStep = blame.scheduleStep});
}

bool isListed(const Fingerprint &listed, const Fingerprint &other) {
  const Symptom &first = listed.symptom;
  const Symptom &second = other.symptom;
  // How a later pass trips over a malformed op is chance.
  if (first.culprit == second.culprit && listed.gist.blame->noticedBy &&
      other.gist.blame->noticedBy)
    return true;
  if (first.kind != second.kind || listed.disputed != other.disputed)
    return false;
  Traits form = listedFormOf(listed, first.namesPattern());
  Traits otherForm = listedFormOf(other, first.namesPattern());
  bool shareAnOp =
      form == otherForm ||
      llvm::any_of(sharedBy(form, otherForm),
                   [](llvm::StringRef trait) { return trait.contains('.'); });
  bool sameCulprit =
      withoutTwins(first.culprit.str()) == withoutTwins(second.culprit.str());
  // The search for a pattern may fail, but then the words must tell.
  bool samePlace =
      sameCulprit || (first.namesPattern() != second.namesPattern() &&
                      stepOf(listed) == stepOf(other));
  if (first.kind == Verdict::Crash)
    return (samePlace && areAlike(form, otherForm)) ||
           (!first.frames.empty() && shareAnOp &&
            (first.frames == second.frames ||
             (samePlace && !second.frames.empty() &&
              first.frames.front() == second.frames.front())));
  // Which op the verifier stops at depends on what uses the pattern's results.
  if (complaintOf(first) != complaintOf(second))
    return sameCulprit && first.namesPattern() && other.isReduced &&
           form.contains(kDynamicShape) == otherForm.contains(kDynamicShape) &&
           areAlike(form, otherForm);
  if (!first.words.empty())
    return samePlace && shareAnOp;
  // With no pass to blame, little but the verdict tells causes apart.
  if (!sameCulprit || (first.culprit.kind == Culprit::Kind::Pipeline &&
                       listed.gist.verdict != other.gist.verdict))
    return false;
  bool holdsAll = std::ranges::includes(otherForm, form);
  if (first.namesPattern())
    return holdsAll || (other.isReduced && areAlike(form, otherForm));
  return areAlike(form, otherForm) &&
         (holdsAll || std::ranges::includes(form, otherForm));
}

bool stillFails(const Judgement &held, const Judgement &other) {
  std::optional<std::string> pass =
      held.blame ? held.blame->pass : std::nullopt;
  return (held.verdict == other.verdict ||
          (isMiscompile(held.verdict) && isMiscompile(other.verdict))) &&
         (!pass || (other.blame && (pass == other.blame->pass ||
                                    pass == other.blame->noticedBy)));
}

Fingerprint withGist(Fingerprint print, Judgement gist) {
  print.symptom = symptomOf(gist);
  print.disputed = gist.dispute.has_value();
  print.signature = signatureOf(gist);
  print.gist = std::move(gist);
  return print;
}

bool namesRewrite(const Fingerprint &print) {
  return print.symptom.namesPattern() ||
         print.symptom.culprit.kind == Culprit::Kind::Folder;
}

/// `fine` as it would be had no rewrite been blamed. A rewrite's dispute is
/// narrower than its pass's, so it takes that of `coarse`.
Fingerprint withoutRewrite(const Fingerprint &fine, const Fingerprint &coarse) {
  Judgement gist = fine.gist;
  gist.blame->pattern.reset();
  gist.blame->folder = false;
  if (coarse.disputed)
    gist.dispute = coarse.gist.dispute.value_or("");
  return withGist(fine, std::move(gist));
}

/// `fine` as it would be had no more than its pipeline been blamed.
Fingerprint withoutKernelPass(Fingerprint fine, const Fingerprint &coarse) {
  Judgement gist = fine.gist;
  gist.blame = Blame{.stage = Stage::Codegen, .codegen = gist.blame->codegen};
  if (coarse.symptom.culprit == Culprit::of({.codegen = CodegenEvidence()}))
    gist.blame->codegen->pipeline.reset();
  fine.effect.clear();
  return withGist(fine, std::move(gist));
}

/// `print` with no finer a blame than the release that made `other` had.
Fingerprint asCoarseAs(const Fingerprint &print, const Fingerprint &other) {
  if (print.blameRevision <= other.blameRevision || !print.gist.blame)
    return print;
  if (print.gist.blame->codegen &&
      other.symptom.culprit.kind == Culprit::Kind::Pipeline)
    return withoutKernelPass(print, other);
  return namesRewrite(print) && !namesRewrite(other)
             ? withoutRewrite(print, other)
             : print;
}

bool keepsBug(const Fingerprint &held, const Fingerprint &candidate) {
  const Judgement &first = held.gist;
  Judgement second = candidate.gist;
  if (!first.blame || !second.blame)
    return false;
  // No edit adds an open form, so another reason was there all along.
  if (first.dispute)
    second.dispute = first.dispute;
  Fingerprint other = withGist(candidate, second);
  if (held.isLarge && !namesRewrite(held))
    other = withoutRewrite(other, held);
  // The prover's counterexample is a wrong result to the interpreter. Without a
  // difference it is undefined behaviour, which has other causes.
  auto kindOf = [](const Judgement &judgement) {
    return std::pair(judgement.verdict == Verdict::IndexMismatch
                         ? Verdict::WrongResult
                         : judgement.verdict,
                     judgement.difference.has_value());
  };
  // One of our passes may give way to a stock one that runs the same rewrite.
  bool isInSamePass =
      first.blame->pass == second.blame->pass ||
      (isOwnPass(first.blame->pass.value_or("")) && namesRewrite(held) &&
       second.blame->pass == "canonicalize");
  // A pipeline holds many bugs, which the switches that hide them tell apart. A
  // switch that only undoes one of the case's flags goes when that flag does.
  bool isHiddenAlike =
      first.blame->pass || !first.blame->codegen || !second.blame->codegen ||
      llvm::all_of(first.blame->codegen->hiddenBy, [&](llvm::StringRef flag) {
        return !flag.starts_with("--iree-codegen-") ||
               !flag.ends_with("=false") ||
               llvm::is_contained(second.blame->codegen->hiddenBy, flag);
      });
  return kindOf(first) == kindOf(second) && isInSamePass && isHiddenAlike &&
         held.symptom == other.symptom && held.signature == other.signature &&
         first.plantedFault == second.plantedFault &&
         first.dispute == second.dispute;
}

/// An old bug must not stand in for a regression, nor the other way round. A
/// failure that no baseline was asked about may be either.
bool differOnBaseline(const Judgement &held, const Judgement &other,
                      Strictness strictness) {
  if (strictness == Strictness::Replay || strictness == Strictness::Known ||
      strictness == Strictness::Listed ||
      (!other.baseline && strictness != Strictness::Duplicate))
    return false;
  return held.mayBeRegression() != other.mayBeRegression() ||
         (strictness == Strictness::Reduction &&
          held.baseline == OnBaseline::Passes &&
          other.baseline != OnBaseline::Passes);
}

bool matches(const Fingerprint &held, const Fingerprint &other,
             Strictness strictness) {
  if (differOnBaseline(held.gist, other.gist, strictness))
    return false;
  switch (strictness) {
  case Strictness::Replay:
    return stillFails(held.gist, other.gist);
  case Strictness::Repeat:
    return held.signature == other.signature;
  case Strictness::Likely:
    return isLikely(held, other);
  case Strictness::Duplicate:
    // Two large programs are alike by chance.
    return (held.signature == other.signature && !held.symptom.isCoarse()) ||
           ((held.isReduced || other.isReduced) && haveLikeForms(held, other));
  case Strictness::Known:
    return isKnown(held, other);
  case Strictness::Listed:
    return isListed(held, other);
  case Strictness::Reduction:
    return keepsBug(held, other);
  }
  llvm_unreachable("not a strictness");
}

} // namespace

std::string withoutTwins(llvm::StringRef text) {
  std::string plain = text.lower();
  for (const char *twin : {"read", "write", "store"})
    plain = llvm::join(llvm::split(plain, twin), "load");
  return plain;
}

Fingerprint fingerprintOf(const Judgement &judgement) {
  constexpr size_t kLinesAlwaysSearched = 200;
  return withGist({.isLarge = llvm::StringRef(judgement.before).count('\n') >
                              kLinesAlwaysSearched},
                  {.verdict = judgement.verdict,
                   .message = judgement.message,
                   .blame = judgement.blame,
                   .difference = judgement.difference,
                   .plantedFault = judgement.plantedFault,
                   .dispute = judgement.dispute,
                   .frames = judgement.frames,
                   .baseline = judgement.baseline});
}

Fingerprint fingerprintOf(const Report &report, bool isReduced) {
  Fingerprint print = fingerprintOf(report.judgement);
  print.form = formOf(report);
  print.effect = effectOf(report.judgement);
  print.blameRevision = report.setup.blameRevision;
  print.isReduced = isReduced;
  return print;
}

bool isSameBug(const Fingerprint &held, const Fingerprint &other,
               Strictness strictness) {
  return held.blameRevision == other.blameRevision
             ? matches(held, other, strictness)
             : matches(asCoarseAs(held, other), asCoarseAs(other, held),
                       strictness);
}

std::vector<size_t> groupByBug(llvm::ArrayRef<const Fingerprint *> prints) {
  // The smallest forms say most, and start the groups.
  auto order = llvm::to_vector(llvm::seq(prints.size()));
  std::ranges::sort(order, {}, [&](size_t index) {
    const Fingerprint &print = *prints[index];
    return std::tuple(!print.isReduced, print.form.size(), print.storedPart(),
                      std::tie(print.signature));
  });
  std::vector<size_t> groups(prints.size());
  for (size_t &index : order) {
    size_t *twin = std::find_if(order.begin(), &index, [&](size_t earlier) {
      return isSameBug(*prints[earlier], *prints[index], Strictness::Duplicate);
    });
    groups[index] = twin == &index ? index : groups[*twin];
  }
  return groups;
}

} // namespace shapefuzz
