#pragma once

#include "core/program.h"
#include "core/verdict.h"

namespace shapefuzz {

/// A program at one moment of a compile. It is printed or parsed only when
/// that is asked for, and copies share the result.
class Ir {
public:
  using Printer = std::function<std::string()>;
  using Reader = std::function<llvm::Expected<Program>()>;
  using Follower = std::function<Ir(std::string text)>;

  /// A hash of that part's text.
  using Hasher = std::function<std::optional<uint64_t>()>;

  /// IR that the linked MLIR has just as the compiler does.
  explicit Ir(Program program, std::optional<std::string> text = std::nullopt,
              Follower follow = nullptr);
  /// IR in the dialects or the syntax of another program. A part of a program
  /// has `follow`, for the same part of a later text.
  Ir(Printer print, Reader read, Follower follow = nullptr,
     Hasher hash = nullptr);
  /// IR that no oracle can follow, for the reason `whyNot`.
  static Ir opaque(const std::string &whyNot, Printer print = nullptr);

  /// As the compiler reads it. It is empty if there is no telling.
  const std::string &text() const;
  /// What the oracles take for it. It need not verify.
  llvm::Expected<mlir::ModuleOp> meaning() const;
  /// The same, or null.
  mlir::ModuleOp meaningOrNull() const {
    return llvm::expectedToOptional(meaning()).value_or(nullptr);
  }
  /// The program itself, of which the compiler would take an edited copy; null
  /// for another program's IR.
  mlir::ModuleOp native() const {
    return state->isNative ? *state->program : nullptr;
  }
  /// Null unless it is a part of a program.
  const Follower &follower() const { return state->follow; }
  /// Whether the two parts are known to be alike, even if neither can be read.
  bool isPrintedLike(const Ir &other) const;

private:
  struct State {
    bool isNative = false;
    Program program;
    std::optional<std::string> text;
    Printer print;
    Reader read;
    Follower follow;
    Hasher hash;
    std::optional<VerdictError> unreadable;
  };
  std::shared_ptr<State> state;
};

/// Whether they are the same but for their locations.
bool areEquivalent(mlir::Operation *one, mlir::Operation *other);

} // namespace shapefuzz
