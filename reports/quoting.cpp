#include "reports/quoting.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

bool isPrintable(llvm::UTF32 c) {
  bool control = (c < ' ' && c != '\t' && c != '\n') || (c >= 0x7F && c < 0xA0);
  return !control && c != 0xFFFE && c != 0xFFFF;
}

std::string replaceAll(StringRef text, char from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

/// More backticks than `text` has in a row.
std::string fenceFor(StringRef text, size_t shortest) {
  size_t length = shortest;
  size_t run = 0;
  for (char c : text) {
    run = c == '`' ? run + 1 : 0;
    length = std::max(length, run + 1);
  }
  return std::string(length, '`');
}

bool isWebAddress(StringRef text) {
  return (text.starts_with("https://") || text.starts_with("http://")) &&
         llvm::all_of(text, [](char c) {
           return llvm::isAlnum(c) ||
                  StringRef("-._~:/?#@!$&+,;=%").contains(c);
         });
}

} // namespace

std::string printable(StringRef text) {
  std::string result;
  while (!text.empty()) {
    const llvm::UTF8 *next = text.bytes_begin();
    llvm::UTF32 c = 0;
    bool fine = llvm::convertUTF8Sequence(&next, text.bytes_end(), &c,
                                          llvm::strictConversion) ==
                    llvm::conversionOK &&
                isPrintable(c);
    StringRef bytes = text.take_front(fine ? next - text.bytes_begin() : 1);
    result += fine ? bytes.str() : "\\x" + llvm::toHex(bytes);
    text = text.drop_front(bytes.size());
  }
  return result;
}

std::string oneLine(StringRef text) {
  return replaceAll(printable(text), '\n', "\\n");
}

std::string shellCommand(llvm::ArrayRef<std::string> words) {
  auto quote = [](StringRef word) {
    if (!word.empty() && llvm::all_of(word, [](char c) {
          return llvm::isAlnum(c) || StringRef("@+=:,./_-").contains(c);
        }))
      return word.str();
    return "'" + replaceAll(word, '\'', "'\\''") + "'";
  };
  return llvm::join(llvm::map_range(words, quote), " ");
}

// LLVM's tokenizer takes a backslash between single quotes for an escape.
std::vector<std::string> splitShellCommand(StringRef command) {
  std::vector<std::string> words(!command.empty());
  bool quoted = false;
  for (size_t at = 0; at < command.size(); ++at) {
    char c = command[at];
    if (c == '\'')
      quoted = !quoted;
    else if (!quoted && c == ' ')
      words.emplace_back();
    else if (!quoted && c == '\\')
      words.back() += command.substr(++at, 1);
    else
      words.back() += c;
  }
  return words;
}

std::string escapeXml(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream os(escaped);
  llvm::printHTMLEscaped(printable(text), os);
  return escaped;
}

std::string markdownText(StringRef text) {
  std::string escaped;
  for (char c : oneLine(text)) {
    if (StringRef("\\`*_[]<>&#|~$@!").contains(c))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string markdownLink(StringRef address) {
  return isWebAddress(address) ? "<" + address.str() + ">"
                               : markdownCode(address);
}

std::string htmlLink(StringRef address) {
  std::string text = escapeXml(address);
  return isWebAddress(address) ? "<a href=\"" + text + "\">" + text + "</a>"
                               : text;
}

std::string markdownCode(StringRef text) {
  std::string line = oneLine(text);
  std::string fence = fenceFor(line, 1);
  const char *gap = fence.size() > 1 || line.empty() ? " " : "";
  return fence + gap + line + gap + fence;
}

std::string markdownBlock(StringRef text, StringRef language) {
  std::string fence = fenceFor(text, 3);
  return fence + language.str() + "\n" + printable(text.rtrim('\n')) + "\n" +
         fence + "\n";
}

} // namespace shapefuzz
