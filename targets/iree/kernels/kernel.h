#pragma once

#include "targets/iree/kernels/interface.h"
#include "targets/iree/kernels/threads.h"

namespace shapefuzz::iree {

/// One function of a text in generic form, taken out into a module of its own
/// with the symbols that it needs. The context must allow unregistered dialects
/// while it is worked on.
class Kernel {
public:
  static llvm::Expected<Kernel>
  parse(llvm::StringRef text, mlir::MLIRContext &context, llvm::StringRef name);

  /// How it is called with these constants, which it then holds.
  llvm::Expected<KernelInterface> interfaceFor(Shape constants);

  /// Binds its constants, and gives IREE's ops and attributes the form that the
  /// oracles know. What is left is to launch it and to bind its buffers.
  llvm::Expected<LaunchSizes> settle(const KernelInterface &interface);

  Program program;
  mlir::func::FuncOp function;

private:
  Shape sizesOf(llvm::StringRef name) const;
  llvm::Expected<Shape> countWorkgroups(llvm::ArrayRef<int64_t> workload) const;

  Program dump;
  llvm::SmallVector<mlir::Operation *> declarations;
  int64_t waveSize = 0;
};

/// The numbers in an integer or an array of them.
Shape numbersOf(mlir::Attribute attribute);

} // namespace shapefuzz::iree
