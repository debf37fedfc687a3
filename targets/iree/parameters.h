#pragma once

#include "core/program.h"
#include "targets/iree/installation.h"

#include <map>

namespace shapefuzz::iree {

/// The values of the `#flow.parameter.named` of one program: from archives, or
/// without any made up from each one's name.
class Parameters {
public:
  /// `generic` is the program without aliases, and `archives` are as in
  /// TargetOptions. A parameter that none of them has is a plain error.
  static llvm::Expected<Parameters> find(llvm::StringRef generic,
                                         llvm::ArrayRef<std::string> archives,
                                         const Installation &files,
                                         mlir::MLIRContext &context);

  static bool areIn(llvm::StringRef text) {
    return text.contains(".parameter.named<");
  }
  bool empty() const { return values.empty(); }

  /// The text of a later form of the program, with constants in their places.
  std::string substitute(llvm::StringRef generic,
                         mlir::MLIRContext &context) const;

  /// Null for one that the program does not have.
  const std::string *bytesOf(llvm::StringRef scope, llvm::StringRef key) const;

  /// Writes an archive for each scope, and gives the runtime's flags for them.
  llvm::Expected<std::vector<std::string>>
  writeArchives(llvm::StringRef folder) const;

private:
  /// By scope and key.
  std::map<std::string, std::map<std::string, std::string>> values;
};

} // namespace shapefuzz::iree
