#pragma once

#include "mlir/Pass/PassManager.h"
#include "targets/target_options.h"

namespace shapefuzz {

/// The linked MLIR and our own passes, run in this process.
class LinkedCompiler : public Target {
public:
  LinkedCompiler(const TargetOptions &options, mlir::MLIRContext &context);

  llvm::Error validate(const Step &step) override;
  llvm::Error apply(const Step &step, Program &program,
                    std::chrono::seconds limit) override;
  llvm::Expected<std::string>
  toGenericForm(llvm::StringRef text, std::chrono::seconds limit) override;
  std::string compiler() const override;
  std::vector<std::string> commandFor(const Step &step) const override;

protected:
  Chip chip;

private:
  mlir::MLIRContext &context;
  std::vector<Fault> faults;
  /// By their steps.
  llvm::StringMap<std::unique_ptr<mlir::PassManager>> canonicalizers;
};

} // namespace shapefuzz
