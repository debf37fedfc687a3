#pragma once

#include "core/case_space.h"
#include "core/kernel_launcher.h"
#include "core/program.h"

#include <chrono>

namespace shapefuzz {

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

  /// An op or pass that the last failed `apply` showed the compiler not to
  /// know; otherwise empty.
  virtual std::string unknownName() const { return {}; }

  /// The device of a whole compiler, which must take every valid program. Null
  /// for single transforms, which may decline.
  virtual KernelLauncher *launcher() { return nullptr; }

  /// The compiler's name and version.
  virtual std::string compiler() const = 0;

  /// The words of a command that runs `step` on a file named after them.
  virtual std::vector<std::string> commandFor(const Step &step) const = 0;
};

} // namespace shapefuzz
