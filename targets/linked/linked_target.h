#pragma once

#include "core/target_options.h"
#include "mlir/Pass/PassManager.h"
#include "passes/faults/planted_faults.h"
#include "llvm/Config/llvm-config.h"

namespace shapefuzz {

/// The linked MLIR and our own passes, run in this process.
class LinkedTarget : public Target {
public:
  LinkedTarget(const TargetOptions &options, mlir::MLIRContext &context,
               Grain grain);

  /// See TargetKind.
  static llvm::StringRef passOfFault(llvm::StringRef name);

  llvm::Error validate(const Step &step) override;
  llvm::Expected<std::vector<std::string>>
  listFunctions(llvm::StringRef text) override;
  llvm::Expected<Ir> import(const Case &tested) override;
  Trace compile(const CompileJob &job) override;
  Trace expand(const CompileJob &job) override;
  Commands reproduce(const CompileJob &job) override;
  llvm::Expected<std::string> toGenericForm(llvm::StringRef text) override;

protected:
  static constexpr const char *kCompiler = "MLIR " LLVM_VERSION_STRING;
  Chip chip;

private:
  /// A failure leaves `program` unusable.
  llvm::Error apply(const Step &step, mlir::ModuleOp program);

  mlir::MLIRContext &context;
  Grain grain;
  std::vector<Fault> faults;
  /// By their steps.
  llvm::StringMap<std::unique_ptr<mlir::PassManager>> canonicalizers;
};

} // namespace shapefuzz
