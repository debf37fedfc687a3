#pragma once

#include "core/memory_file.h"
#include "targets/iree/release.h"

namespace shapefuzz::iree {

inline constexpr const char *kTuningSpecFlag =
    "--iree-codegen-tuning-spec-path";
/// Older releases spell their configurations differently.
inline constexpr IreeVersion kFirstTunedRelease = {3, 11};

/// A case's lowering, as a transform script that annotates one op of each
/// kernel. IREE runs it after dispatch creation, which drops an annotation in
/// the program where it folds unit dims or collapses loops.
class TuningSpec {
public:
  /// `configured` is the program after IREE's heuristics, in generic form and
  /// without aliases.
  TuningSpec(llvm::StringRef configured, const Lowering &lowering,
             IreeVersion syntax, mlir::MLIRContext &context);

  /// Empty if the lowering fits no kernel.
  const std::string &text() const { return script; }
  /// For a child of this process.
  std::string flag() const { return kTuningSpecFlag + ("=" + file->path()); }

  /// A kernel that should have its tile sizes in `log` and does not. The log is
  /// as for findDispatches.
  std::optional<std::string> findDropped(llvm::StringRef log) const;

private:
  std::string script;
  std::shared_ptr<MemoryFile> file;
  /// The lists of numbers in each kernel's configuration.
  std::map<std::string, std::vector<std::string>> lists;
};

} // namespace shapefuzz::iree
