#pragma once

// An encoding leaves a tensor's layout to the compiler. Once a pass has chosen
// one, a function takes and gives tensors of other types. What the same pass
// makes of `set_encoding` and `unset_encoding` says what those stand for.

#include "core/program.h"

namespace shapefuzz::iree {

/// The part in generic form, with the function replaced by one that encodes
/// each of its encoded arguments, and one that decodes each such result. Newer
/// releases need `namesLoops`, and older ones refuse it.
std::string probesFor(llvm::StringRef part, mlir::func::FuncOp function,
                      bool namesLoops);

/// Whether some encoded argument or result of `original` has another shape in
/// `later`.
bool hasChosenLayouts(mlir::func::FuncOp original, mlir::func::FuncOp later);

/// Gives `later` the plain tensors of `original` for arguments and results.
/// `probes` is in generic form, and has been through the pass.
llvm::Error undoLayouts(mlir::func::FuncOp original, mlir::func::FuncOp later,
                        llvm::StringRef probes);

} // namespace shapefuzz::iree
