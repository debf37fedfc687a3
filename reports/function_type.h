#pragma once

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// The type of a function in a program's text. It lives as long as the process.
llvm::Expected<mlir::FunctionType> functionTypeIn(llvm::StringRef program,
                                                  llvm::StringRef function);

} // namespace shapefuzz
