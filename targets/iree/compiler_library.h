#pragma once

#include "core/target.h"

namespace shapefuzz::iree {

/// Where an invocation stops.
enum class Stop {
  Parsed,
  Input,
  DispatchCreation,
  ExecutableSources,
  ExecutableConfigurations,
  ExecutableTargets,
  /// The same, for a text that has been through ExecutableSources.
  SourcesToTargets,
  Module
};

Stop stopFor(Reach reach);

struct Invocation {
  llvm::StringRef text;
  /// As on iree-compile's command line.
  std::vector<std::string> flags;
  Stop stop = Stop::Module;
  std::chrono::seconds limit;
};

/// How a line of the log starts in which LLVM's back end reports an error.
inline constexpr llvm::StringLiteral kErrorOfLlvm = "error: ";

struct InvocationResult {
  /// A module, or else IR.
  std::string output;
  /// What the `--mlir-print-ir-*` flags printed.
  std::string log;
  /// `crash`, `hang`, `invalid-ir` or `compile-failure`; `tool-error` when the
  /// compiler did not take the text or the flags.
  std::optional<VerdictError> failure;
};

/// libIREECompiler.so, through its embedding API. It stays loaded.
class CompilerLibrary {
public:
  static llvm::Expected<CompilerLibrary> load(const std::string &path);

  /// "3.6.0rc20250718 @ <commit>" for a release; a user's build may say
  /// nothing.
  std::string revision() const;

  /// Runs in a child, where flags can be global and a crash costs nothing else.
  InvocationResult invoke(const Invocation &invocation) const;

  struct Api;

private:
  std::shared_ptr<const Api> api;
};

} // namespace shapefuzz::iree
