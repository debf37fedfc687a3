shapefuzz_library(core DEPENDS MLIR LLVM)
