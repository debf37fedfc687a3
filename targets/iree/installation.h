#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace shapefuzz::iree {

/// The absolute paths of one IREE's files. None is a Python wrapper.
struct Installation {
  /// libIREECompiler.so.
  std::string library;
  std::string compileTool;
  std::string optTool;
  std::string runTool;
};

/// `folder` holds `iree-compile`: a virtual environment's `bin/`, a wheel's
/// `_mlir_libs/` or a build's `tools/`. If it is empty, PATH decides. The error
/// says what is missing and how to get it.
llvm::Expected<Installation> findInstallation(llvm::StringRef folder);

} // namespace shapefuzz::iree
