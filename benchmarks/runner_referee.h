#pragma once

#include "core/case.h"
#include "core/program.h"

namespace shapefuzz {

/// Tells by `mlir-runner` alone whether an edit changes what a program gives.
class RunnerReferee {
public:
  /// `original` is the type that `@main` had before it was compiled. `llvmBin`
  /// is the folder of the stock tools.
  RunnerReferee(std::string llvmBin, mlir::ModuleOp compiled,
                mlir::FunctionType original, llvm::ArrayRef<Inputs> runs);

  /// Whether stock tools can run the compiled program.
  bool works() { return control(0).has_value(); }
  /// Whether `edited` prints other results on some run, or dies; nothing if
  /// stock tools cannot lower it.
  std::optional<bool> isChangedBy(mlir::ModuleOp edited);

private:
  llvm::Expected<std::string> run(mlir::ModuleOp program, size_t batch) const;
  const std::optional<std::string> &control(size_t batch);

  std::string llvmBin;
  mlir::ModuleOp compiled;
  mlir::FunctionType original;
  /// Most edits show in the first, which is short.
  std::vector<std::vector<Inputs>> batches;
  std::map<size_t, std::optional<std::string>> controls;
};

/// `count` runs that have the shapes and scalars of `like`, and other elements:
/// small, large, fractional, wide, NaN and infinite ones. The interpreter only
/// drops those on which the function or an element of its results is undefined.
std::vector<Inputs> drawRefereeRuns(mlir::func::FuncOp function,
                                    llvm::ArrayRef<Inputs> like, size_t count,
                                    uint64_t seed);

} // namespace shapefuzz
