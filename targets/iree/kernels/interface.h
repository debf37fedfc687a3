#pragma once

#include "core/program.h"
#include "core/target.h"
#include "core/tensor.h"
#include "core/verdict.h"
#include "oracle/interpreter/index_values.h"

namespace shapefuzz::iree {

/// The elements of one type that a kernel's source sees in one binding.
struct KernelArgument {
  unsigned binding = 0;
  mlir::Type type;
  /// In bytes.
  int64_t start = 0;
  int64_t count = 0;

  ElementType element() const { return *ElementType::of(type); }
  int64_t bytes() const {
    return llvm::divideCeilSigned(count * element().packedWidth(), 8);
  }
};

/// How a kernel is called. Passes change how it views its bindings, so every
/// form of it is read as a function of the flat buffers that its source has.
struct KernelInterface {
  std::string function;
  /// Its push constants.
  Shape constants;
  /// What its number of workgroups is computed from.
  Shape workload;
  std::vector<KernelArgument> arguments;
  LaneOrder laneOrder = LaneOrder::Open;
};

/// Replaces the loads of push constants by their values.
llvm::Error bindConstants(mlir::func::FuncOp kernel,
                          llvm::ArrayRef<int64_t> constants);

/// The arguments of a kernel whose constants are bound.
llvm::Expected<std::vector<KernelArgument>>
argumentsOf(mlir::func::FuncOp kernel);

/// The workload that a kernel whose constants are bound says that it has.
llvm::Expected<Shape> workloadOf(mlir::func::FuncOp kernel);

/// Gives the kernel these arguments after its own, and makes its subspans views
/// of them.
llvm::Error bindBuffers(mlir::func::FuncOp kernel,
                        llvm::ArrayRef<KernelArgument> arguments);

/// Constants that meet the kernel's assumptions, with sizes near `size`.
Shape makeUpConstants(mlir::func::FuncOp kernel, int64_t size);

/// All ops of that name within `root`.
llvm::SmallVector<mlir::Operation *> opsNamed(mlir::Operation *root,
                                              llvm::StringRef name);

inline llvm::Error unsupported(const llvm::Twine &cause) {
  return makeError(Verdict::Unsupported, cause);
}

} // namespace shapefuzz::iree
