#pragma once

#include "targets/iree/compiler_library.h"
#include "targets/iree/installation.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz::iree {

/// For questions that take a compiler no time.
inline constexpr std::chrono::seconds kQuestionLimit{60};

inline constexpr const char *kGeneric = "--mlir-print-op-generic";
inline constexpr const char *kModuleScope = "--mlir-print-ir-module-scope";
inline constexpr const char *kNoAliases = "--mlir-print-local-scope";
/// Releases lay the bits of an i1 constant out differently.
inline constexpr const char *kNoHex =
    "--mlir-print-elementsattrs-with-hex-if-larger=-1";

/// One IREE, loaded, and the ways in which it differs from the others.
class Release {
public:
  /// `folder` is as for findInstallation.
  static llvm::Expected<Release> open(llvm::StringRef folder,
                                      mlir::MLIRContext &context);

  /// "IREE 3.6.0rc20250718 @ <commit>", or for a build without a number its
  /// place.
  std::string name() const;
  /// Whether its compiler has the flag. A value after `=` is ignored.
  bool knows(llvm::StringRef flag);
  /// Whether it has a description of the GPU.
  bool knows(const Backend &backend);
  /// What every compile of the text has: the target, what the oracle relies on,
  /// and the configuration's flags.
  std::vector<std::string> flagsFor(const Configuration &configuration,
                                    llvm::StringRef text = "");

  /// Target::toGenericForm.
  llvm::Expected<std::string> toGenericForm(llvm::StringRef text,
                                            bool hasAliases = true) const;
  /// The way back, for people to read. It keeps text that it cannot parse.
  std::string toCustomForm(llvm::StringRef generic) const;

  Installation files;
  CompilerLibrary library;
  /// The release whose syntax it reads.
  IreeVersion syntax;

private:
  std::vector<std::string> targetFlagsFor(const Backend &backend);
  bool describesTarget(const std::vector<std::string> &flags) const;

  /// For each chip without a device: whether it is NVIDIA's.
  std::map<std::string, bool> isCuda;
  std::optional<IreeVersion> number;
  std::optional<std::string> help;
};

/// The newest release whose syntax the library reads.
IreeVersion askForSyntax(const CompilerLibrary &library,
                         mlir::MLIRContext &context);

/// "--name" for "--name=value" and for "-name".
std::string nameOfFlag(llvm::StringRef flag);

} // namespace shapefuzz::iree
