#pragma once

#include "core/target_options.h"
#include "reports/report.h"

namespace shapefuzz {

/// What one compiler makes of a case.
struct Expectation {
  /// See releaseOf.
  std::string release;
  /// The faults that are planted in it.
  std::vector<std::string> faults;
  Verdict verdict = Verdict::Pass;
  /// The blamed pass.
  std::optional<std::string> pass;

  static Expectation of(const Judgement &judgement, llvm::StringRef compiler,
                        std::vector<std::string> faults);
  /// "MLIR 22.1.8 with missing-mask".
  std::string compiler() const;
  /// "wrong-result in canonicalize".
  std::string result() const;
  /// Both, as a file has them.
  std::string str() const { return compiler() + ": " + result(); }
};

/// "MLIR 22.1.8" or "IREE 3.14.0", for a Setup's compiler. One without a
/// version is "MLIR dev" or "IREE dev", which is newer than any other.
std::string releaseOf(llvm::StringRef compiler);

/// What makes a case an entry of a list of known bugs.
struct Cause {
  /// The addresses of its public reports.
  std::vector<std::string> reports;
  /// Each that it shows under, as Culprit::str has them.
  std::vector<std::string> culprits;
  /// Words of a message or a frame that mean this cause in any pass.
  std::vector<std::string> says;
  /// Regular expressions that a failing program must match to show this case's
  /// bug, where its ops alone would fit another.
  std::vector<std::string> needs;
  /// A reduced program that matches one of these shows the bug, whatever its
  /// other ops.
  std::vector<std::string> suffices;
  /// The name of the file beside it that stands for the cause, if another does.
  std::string sameAs;
};

/// An `.mlir` file whose opening comment says how to run it, and what comes
/// out.
struct RegressionCase {
  std::string about;
  /// Stands for the finding that it was made from.
  std::string origin;
  /// Without faults, and in a file without the paths and device of one machine.
  TargetOptions target;
  /// Without runs, it is checked on generated inputs.
  Case tested;
  std::vector<Expectation> expectations;
  Cause cause;
  /// A shorter limit than the user's, for a small case that hangs.
  std::optional<std::chrono::seconds> timeout;

  /// The report's case on the report's compiler.
  static llvm::Expected<RegressionCase> of(const Report &report);
  /// Errors name `file` and the line.
  static llvm::Expected<RegressionCase> parse(llvm::StringRef text,
                                              llvm::StringRef file);
  std::string str() const;

  /// The expectation for the same compiler, or else for the newest release
  /// before it, or else for the oldest. `compiler.faults` must be those of one.
  const Expectation &expectationFor(const Expectation &compiler) const;
};

/// A case's text with one more line after its last expectation.
std::string addExpectation(llvm::StringRef text,
                           const Expectation &expectation);

} // namespace shapefuzz
