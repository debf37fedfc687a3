#include "reports/signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

constexpr size_t kTopFrames = 3;
constexpr llvm::StringLiteral kPatternPrefix = "pattern ";

std::string without(const llvm::Regex &unwanted, StringRef text) {
  std::string rest = text.str();
  while (unwanted.match(rest))
    rest = unwanted.sub("", rest);
  return rest;
}

bool isMiscompile(Verdict verdict) {
  return llvm::is_contained({Verdict::WrongResult, Verdict::IndexMismatch,
                             Verdict::MemoryFault, Verdict::Race},
                            verdict);
}

/// Which oracle saw a miscompile, and how it showed, is chance once the culprit
/// is known.
Verdict kindOf(const Judgement &judgement) {
  const std::optional<Blame> &blame = judgement.blame;
  return isMiscompile(judgement.verdict) && blame &&
                 (blame->pass || blame->codegen)
             ? Verdict::WrongResult
             : judgement.verdict;
}

/// Many passes and schedule steps apply the same pattern, so it comes first.
std::string culpritOf(const Blame &blame) {
  if (blame.pattern)
    return (kPatternPrefix + StringRef(*blame.pattern).split('<').first).str();
  if (blame.folder)
    return "a folder";
  if (blame.scheduleStep)
    return blame.scheduleStep->op;
  if (blame.codegen)
    return "pipeline " + blame.codegen->pipeline.value_or("unknown");
  if (blame.between)
    return "up to " + blame.between->back();
  return blame.pass.value_or("");
}

std::string compilersWordsOf(const Judgement &judgement) {
  static const llvm::Regex kOpName("[a-z_][a-z_0-9]*(\\.[a-z_][a-z_0-9]*)+");
  if (isMiscompile(judgement.verdict) || judgement.verdict == Verdict::Hang)
    return "";
  StringRef line = StringRef(judgement.message).split('\n').first;
  return wordsOf(judgement.verdict == Verdict::CompileFailure
                     ? without(kOpName, line)
                     : line);
}

std::string describe(std::optional<bool> isRight) {
  if (!isRight)
    return "unknown";
  return *isRight ? "right" : "wrong";
}

} // namespace

std::string wordsOf(StringRef message) {
  static const llvm::Regex kParticular(
      "[^ ]*:[0-9]+:[0-9]+:?|0x[0-9a-f]+|<[^<>]*>|\\([^()]*\\)|\\[[^][]*\\]|"
      "(bf|f|i|#|-)?[0-9]+");
  std::string letters = without(kParticular, message.split('\n').first);
  std::ranges::replace_if(
      letters, [](char c) { return !llvm::isAlpha(c); }, ' ');
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(letters, words);
  return llvm::join(words, " ");
}

std::vector<std::string> topFramesOf(const Judgement &judgement) {
  static const llvm::Regex kHeapDamage(
      "(alloc|free|chunk|consolidate) ?\\(\\)|corrupt");
  static const llvm::Regex kDying(
      "^llvm::(report_|llvm_unreachable|sys::|SmallVector)");
  // These call every pass and pattern, so they tell no two crashes apart.
  static const llvm::Regex kDispatcher(
      "^mlir::(detail::OpToOpPassAdaptor|PassManager|PatternApplicator)::");
  static const llvm::Regex kVerifier("::verify|Diagnostic::");
  std::vector<std::string> top;
  if (kHeapDamage.match(judgement.message) ||
      llvm::any_of(judgement.frames,
                   [](StringRef frame) { return kVerifier.match(frame); }))
    return top;
  for (const std::string &frame : judgement.frames) {
    if (top.size() == kTopFrames || kDispatcher.match(frame))
      break;
    if (!kDying.match(frame))
      top.push_back(frame);
  }
  return top;
}

bool Symptom::namesPattern() const {
  return StringRef(culprit).starts_with(kPatternPrefix);
}

bool Symptom::needsNoCulprit() const {
  return kind == Verdict::CompileFailure || !frames.empty();
}

Symptom symptomOf(const Judgement &judgement) {
  Symptom symptom{kindOf(judgement),
                  culpritOf(judgement.blame.value_or(Blame{})),
                  topFramesOf(judgement)};
  if (symptom.frames.empty())
    symptom.words = compilersWordsOf(judgement);
  return symptom;
}

std::string signatureOf(const Judgement &judgement) {
  Symptom symptom = symptomOf(judgement);
  std::string kind = toString(symptom.kind).str();
  if (symptom.needsNoCulprit())
    return idOf(kind + "\n" + symptom.words + llvm::join(symptom.frames, "\n"));

  // This layout gives a failure the id that every release has given it.
  Blame blame = judgement.blame.value_or(Blame{});
  std::vector<std::string> parts = {
      kind, blame.between && !blame.codegen ? blame.between->back() : "", "",
      judgement.dispute.value_or("")};
  if (blame.pattern)
    parts.push_back(*blame.pattern);
  else if (blame.folder)
    parts.emplace_back("folder");
  else if (blame.codegen)
    llvm::append_values(parts, symptom.culprit,
                        describe(blame.codegen->cpuIsRight),
                        describe(blame.codegen->otherChipIsRight));
  else
    parts.push_back(blame.between ? "" : symptom.culprit);
  if (!hasCoarseSignature(judgement)) {
    std::erase(symptom.words, ' ');
    parts.push_back(symptom.words);
  }
  return idOf(llvm::join(parts, "\n"));
}

bool hasCoarseSignature(const Judgement &judgement) {
  Symptom symptom = symptomOf(judgement);
  return !symptom.needsNoCulprit() &&
         (isMiscompile(symptom.kind) || symptom.kind == Verdict::Hang ||
          symptom.namesPattern());
}

std::string idOf(StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text) >> 16, /*LowerCase=*/true,
                         /*Width=*/12);
}

} // namespace shapefuzz
