#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace shapefuzz {

/// Valid UTF-8 that no terminal or XML parser acts on: each byte of a control
/// character or of a broken sequence becomes `\xNN`. Tabs and newlines stay.
std::string printable(llvm::StringRef text);

/// printable, with newlines as `\n`.
std::string oneLine(llvm::StringRef text);

/// The words as a POSIX shell reads them, byte for byte.
std::string shellCommand(llvm::ArrayRef<std::string> words);
/// The reverse of shellCommand.
std::vector<std::string> splitShellCommand(llvm::StringRef command);

/// For the text and the attributes of XML and HTML.
std::string escapeXml(llvm::StringRef text);

/// Running text, on one line.
std::string markdownText(llvm::StringRef text);
/// A link if it is an ordinary web address, and otherwise a code span.
std::string markdownLink(llvm::StringRef address);
/// An anchor on the same condition, and otherwise text.
std::string htmlLink(llvm::StringRef address);
/// A code span, on one line.
std::string markdownCode(llvm::StringRef text);
/// A fenced block and a newline.
std::string markdownBlock(llvm::StringRef text, llvm::StringRef language = "");

} // namespace shapefuzz
