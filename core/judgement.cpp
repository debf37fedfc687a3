#include "core/judgement.h"

#include "llvm/Support/Regex.h"

namespace shapefuzz {

using llvm::StringRef;

StringRef toString(OnBaseline outcome) {
  return std::array{"passes", "fails", "unknown"}[static_cast<size_t>(outcome)];
}

bool tellsMore(const Judgement &one, const Judgement &other) {
  auto weightOf = [](const Judgement &judgement) {
    return std::pair(judgement.verdict != Verdict::Pass && !judgement.isOld(),
                     isFinding(judgement.verdict));
  };
  return weightOf(one) > weightOf(other);
}

bool failAlike(const Judgement &one, const Judgement &other) {
  auto placeOf = [](const Blame &blame) {
    return std::tie(blame.pass, blame.between, blame.pattern, blame.folder);
  };
  return one.blame && other.blame &&
         placeOf(*one.blame) == placeOf(*other.blame) &&
         (isMiscompile(one.verdict)
              ? isMiscompile(other.verdict)
              : one.verdict == other.verdict &&
                    wordsOf(one.message) == wordsOf(other.message));
}

Judgement judgementOf(const VerdictError &error) {
  return {.verdict = error.verdict,
          .message = error.text,
          .dispute = error.dispute,
          .frames = error.frames};
}

Judgement judgementOf(llvm::Error error) {
  return judgementOf(takeVerdict(std::move(error)));
}

std::vector<Inputs> runsShowing(const Judgement &judgement) {
  if (!judgement.inputs || (judgement.verdict == Verdict::IndexMismatch &&
                            judgement.expected.empty()))
    return {};
  return {*judgement.inputs};
}

std::string wordsOf(StringRef message) {
  static const llvm::Regex kParticular(
      "[^ ]*:[0-9]+:[0-9]+:?|0x[0-9a-f]+|<[^<>]*>|\\([^()]*\\)|\\[[^][]*\\]|"
      "(bf|f|i|#|-)?[0-9]+");
  std::string letters = message.split('\n').first.str();
  while (kParticular.match(letters))
    letters = kParticular.sub("", letters);
  std::ranges::replace_if(
      letters, [](char c) { return !llvm::isAlpha(c); }, ' ');
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(letters, words);
  return llvm::join(words, " ");
}

} // namespace shapefuzz
