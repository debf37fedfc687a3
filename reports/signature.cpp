#include "reports/signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {
namespace {

/// The words of a message, without what differs between two programs.
std::string wordsOf(llvm::StringRef message) {
  static const llvm::Regex kParticular(
      "[^ "
      "]*:[0-9]+:[0-9]+:?|0x[0-9a-f]+|<[^<>]*>|\\([^()]*\\)|\\[[^][]*\\]|(bf|f|"
      "i|#|-)?[0-9]+");
  std::string words = message.split('\n').first.str();
  while (kParticular.match(words))
    words = kParticular.sub("", words);
  llvm::erase_if(words, [](char c) { return !llvm::isAlpha(c); });
  return words;
}

} // namespace

std::string signatureOf(const Judgement &judgement) {
  // Which oracle saw a miscompile, and how it showed, is chance once the pass
  // is known.
  bool miscompile =
      llvm::is_contained({Verdict::WrongResult, Verdict::IndexMismatch,
                          Verdict::MemoryFault, Verdict::Race},
                         judgement.verdict);
  Blame blame = judgement.blame.value_or(Blame{});
  std::vector<std::string> parts = {
      toString(miscompile && blame.pass ? Verdict::WrongResult
                                        : judgement.verdict)
          .str(),
      blame.between ? blame.between->back() : "",
      judgement.plantedFault.value_or(""), judgement.dispute.value_or("")};
  // Many passes and schedule steps apply the same pattern.
  if (blame.pattern)
    parts.push_back(*blame.pattern);
  else if (blame.folder)
    parts.emplace_back("folder");
  else
    parts.push_back(blame.scheduleStep ? blame.scheduleStep->op
                                       : blame.pass.value_or(""));
  if (!miscompile && !blame.pattern && judgement.verdict != Verdict::Hang)
    parts.push_back(wordsOf(judgement.message));
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(parts, "\n")) >> 16,
                         /*LowerCase=*/true, /*Width=*/12);
}

} // namespace shapefuzz
