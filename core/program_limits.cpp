#include "core/program_limits.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

bool isBytecode(StringRef contents) {
  return mlir::isBytecode(llvm::MemoryBufferRef(contents, ""));
}

bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
}

/// Follows as much of MLIR's syntax as it takes to tell what nests.
class Scanner {
public:
  explicit Scanner(StringRef text) : rest(text) {}

  /// Stops at the first thing that is past a limit, and says what it is.
  std::optional<std::string> findExcess() {
    while (!rest.empty() && !excess)
      scanToken();
    return excess;
  }
  StringRef unread() const { return rest; }

private:
  struct Bracket {
    char closer;
    /// Those of the affine expression that it opened in.
    size_t operatorsBefore;
  };

  /// What an alias comes to, with the aliases in it written out.
  struct Expansion {
    size_t depth = 0;
    size_t aliases = 1;
    /// MLIR prints locations and debug information as aliases again, so they
    /// may share as much as they like.
    bool staysShared = false;
  };

  void limit(size_t amount, size_t most, const char *what) {
    if (amount > most)
      excess = llvm::formatv("past the limit of {0} {1}", most, what);
  }

  StringRef take(size_t length) {
    StringRef token = rest.take_front(length);
    rest = rest.substr(length);
    return token;
  }
  StringRef takeName() { return take(rest.find_if_not(isNameCharacter, 1)); }

  void scanToken() {
    char c = rest.front();
    if (llvm::isSpace(c))
      take(1);
    else if (llvm::isDigit(c) || c == '?')
      scanNumber();
    else if (isNameCharacter(c))
      scanWord(takeName());
    else if (c == '#' || c == '!')
      scanAlias(takeName());
    else if (c == '"')
      skipString();
    else if (rest.starts_with("//"))
      take(rest.find_first_of("\r\n"));
    else if (!rest.consume_front("->") && !rest.consume_front("<="))
      scanPunctuation(take(1).front());
  }

  void skipString() {
    for (take(1); !rest.empty();) {
      StringRef part = take(rest.find('"'));
      take(1);
      if ((part.size() - part.rtrim('\\').size()) % 2 == 0)
        return;
    }
  }

  /// Also a shape: MLIR lexes the rest of it again for each dimension.
  void scanNumber() {
    StringRef token = take(
        rest.find_if([](char c) { return !isNameCharacter(c) && c != '?'; }));
    size_t dimensions = 0;
    for (size_t at = 1; at < token.size(); ++at)
      dimensions += token[at] == 'x' && !llvm::isAlpha(token[at - 1]);
    limit(token.size(), kMaxNumberLength, "characters in a number");
    limit(dimensions, kMaxRank, "dimensions");
  }

  void scanWord(StringRef word) {
    if (word == "mod" || word == "floordiv" || word == "ceildiv")
      countOperator();
  }

  /// Affine expressions only stand in round and square brackets.
  void countOperator() {
    if (!open.empty() &&
        (open.back().closer == ')' || open.back().closer == ']'))
      limit(++operators, kMaxAffineOperators,
            "operators in an affine expression");
  }

  void scanPunctuation(char c) {
    constexpr StringRef kOpeners = "([{<";
    constexpr StringRef kClosers = ")]}>";
    // A dialect may use '<' for something else than a bracket.
    while (StringRef(")]}").contains(c) && !open.empty() &&
           open.back().closer == '>')
      open.pop_back();
    if (size_t kind = kOpeners.find(c); kind != StringRef::npos) {
      open.push_back({kClosers[kind], operators});
      limit(open.size(), kMaxNesting, "levels of nesting");
      current.depth = std::max(current.depth, open.size());
    } else if (!open.empty() && c == open.back().closer) {
      // Only a round bracket can be part of a longer expression.
      if (c != ')' || open.size() == 1 || open.end()[-2].closer == '}')
        operators = open.back().operatorsBefore;
      open.pop_back();
    } else if (c == ',') {
      operators = open.empty() ? 0 : open.back().operatorsBefore;
    } else if (c == '+' || c == '-' || c == '*') {
      countOperator();
    } else if (c == '%') {
      // No attribute or type holds a value.
      endDefinition();
    }
  }

  void scanAlias(StringRef name) {
    if (StringRef value = rest.ltrim();
        open.empty() && value.consume_front("=")) {
      endDefinition();
      defining = name;
      value = value.ltrim();
      current = {.staysShared =
                     value.starts_with("loc") || value.starts_with("#llvm.")};
      return;
    }
    auto used = aliases.find(name);
    if (used == aliases.end() || defining.empty())
      return;
    current.depth = std::max(current.depth, open.size() + used->second.depth);
    limit(current.depth, kMaxAliasNesting, "levels of nesting through aliases");
    if (!current.staysShared)
      limit(current.aliases += used->second.aliases, kMaxAliasExpansion,
            "aliases within one alias");
  }

  void endDefinition() {
    if (!defining.empty())
      aliases[std::exchange(defining, "")] = current;
  }

  StringRef rest;
  std::optional<std::string> excess;
  llvm::SmallVector<Bracket, 16> open;
  size_t operators = 0;
  llvm::DenseMap<StringRef, Expansion> aliases;
  /// The alias whose definition is being read, if any.
  StringRef defining;
  Expansion current;
};

} // namespace

llvm::Error checkProgramLimits(StringRef text, StringRef name) {
  if (isBytecode(text))
    return llvm::Error::success();
  Scanner scanner(text);
  std::optional<std::string> excess = scanner.findExcess();
  if (!excess)
    return llvm::Error::success();
  size_t line = text.drop_back(scanner.unread().size()).count('\n') + 1;
  return llvm::createStringError(name + ":" + llvm::Twine(line) + ": " +
                                 *excess);
}

} // namespace shapefuzz
