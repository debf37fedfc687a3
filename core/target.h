#pragma once

#include "core/case_space.h"
#include "core/kernel_launcher.h"
#include "core/program.h"
#include "core/verdict.h"

#include <chrono>

namespace shapefuzz {

class WholeCompiler;

/// A compiler under test.
class Target {
public:
  virtual ~Target() = default;

  virtual CaseSpace accepts() const = 0;

  /// Fails when the compiler does not know the step's pass or options.
  virtual llvm::Error validate(const Step &step) = 0;

  /// Runs one pass. The caller verifies the result, and limits the time spent
  /// in this process; `limit` is for other processes. Fails with a
  /// VerdictError, `compile-failure` if the pass refused, and then leaves
  /// `program` unusable.
  virtual llvm::Error apply(const Step &step, Program &program,
                            std::chrono::seconds limit) = 0;

  /// `apply` on text that the linked MLIR may be unable to read, giving the
  /// generic form. Fails with `unsupported` unless the compiler is another
  /// program.
  virtual llvm::Expected<std::string>
  applyToText(const Step & /*step*/, llvm::StringRef /*text*/,
              std::chrono::seconds /*limit*/) {
    return makeError(Verdict::Unsupported, "the compiler takes no text");
  }

  /// An op or pass that the last failed `apply` showed the compiler not to
  /// know; otherwise empty.
  virtual std::string unknownName() const { return {}; }

  /// The device of a whole compiler, which must take every valid program. Null
  /// for single transforms, which may decline.
  virtual KernelLauncher *launcher() { return nullptr; }

  /// What takes the cases whose schedule is a Configuration; otherwise null.
  virtual WholeCompiler *wholeCompiler() { return nullptr; }

  /// MLIR's generic form of a program that may use the compiler's own dialects.
  /// Fails with a plain error when the compiler does not parse and verify it.
  virtual llvm::Expected<std::string>
  toGenericForm(llvm::StringRef text, std::chrono::seconds limit) = 0;

  /// The compiler's name and version.
  virtual std::string compiler() const = 0;

  /// The words of a command that runs `step` on a file named after them.
  virtual std::vector<std::string> commandFor(const Step &step) const = 0;
};

} // namespace shapefuzz
