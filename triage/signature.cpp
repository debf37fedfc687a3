#include "triage/signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

constexpr size_t kTopFrames = 3;
/// For each Culprit::Kind.
constexpr llvm::StringLiteral kPrefixes[] = {"pattern ", "a folder",
                                             "pipeline ", "up to ", ""};

/// Which oracle saw a miscompile, and how it showed, is chance once the culprit
/// is known.
Verdict kindOf(const Judgement &judgement) {
  const std::optional<Blame> &blame = judgement.blame;
  return isMiscompile(judgement.verdict) && blame &&
                 (blame->pass || blame->codegen)
             ? Verdict::WrongResult
             : judgement.verdict;
}

std::string compilersWordsOf(const Judgement &judgement) {
  static const llvm::Regex kOpName("[a-z_][a-z_0-9]*(\\.[a-z_][a-z_0-9]*)+");
  if (isMiscompile(judgement.verdict) || judgement.verdict == Verdict::Hang)
    return "";
  std::string line = StringRef(judgement.message).split('\n').first.str();
  while (judgement.verdict == Verdict::CompileFailure && kOpName.match(line))
    line = kOpName.sub("", line);
  return wordsOf(line);
}

std::string describe(std::optional<bool> isRight) {
  if (!isRight)
    return "unknown";
  return *isRight ? "right" : "wrong";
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
  // The name after an offset is for the reader, and is in no stored id.
  auto frames = llvm::map_range(judgement.frames, [](StringRef frame) {
    return frame.split(" in ").first;
  });
  std::vector<std::string> top;
  if (kHeapDamage.match(judgement.message) ||
      llvm::any_of(frames,
                   [](StringRef frame) { return kVerifier.match(frame); }))
    return top;
  for (StringRef frame : frames) {
    if (top.size() == kTopFrames || kDispatcher.match(frame))
      break;
    if (!kDying.match(frame))
      top.push_back(frame.str());
  }
  return top;
}

} // namespace

// Many passes and schedule steps apply the same pattern, so it comes first.
Culprit Culprit::of(const Blame &blame) {
  if (blame.pattern)
    return {Kind::Pattern, StringRef(*blame.pattern).split('<').first.str()};
  if (blame.folder)
    return {Kind::Folder};
  if (blame.scheduleStep)
    return {Kind::Step, blame.scheduleStep->op};
  if (blame.codegen && !blame.pass)
    return {Kind::Pipeline, blame.codegen->pipeline.value_or("unknown")};
  if (blame.between)
    return {Kind::Stretch, blame.between->back()};
  return {Kind::Step, blame.pass.value_or("")};
}

std::string Culprit::str() const {
  return kPrefixes[static_cast<size_t>(kind)].str() + name;
}

Culprit Culprit::parse(StringRef text) {
  const auto *prefix = llvm::find_if(
      kPrefixes, [&](StringRef start) { return text.consume_front(start); });
  return {static_cast<Kind>(prefix - kPrefixes), text.str()};
}

Symptom symptomOf(const Judgement &judgement) {
  Symptom symptom{kindOf(judgement),
                  Culprit::of(judgement.blame.value_or(Blame{})),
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
  else if (blame.codegen && !blame.pass)
    llvm::append_values(parts, symptom.culprit.str(),
                        describe(blame.codegen->cpuIsRight),
                        describe(blame.codegen->otherChipIsRight));
  else
    parts.push_back(blame.between ? "" : symptom.culprit.str());
  if (!symptom.isCoarse()) {
    std::erase(symptom.words, ' ');
    parts.push_back(symptom.words);
  }
  return idOf(llvm::join(parts, "\n"));
}

std::string idOf(StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text) >> 16, /*LowerCase=*/true,
                         /*Width=*/12);
}

} // namespace shapefuzz
