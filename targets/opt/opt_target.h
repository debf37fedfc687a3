#pragma once

#include "core/target.h"
#include "process/tool_run.h"

namespace shapefuzz {

/// A program that takes mlir-opt's flags, driven through text.
class OptTarget : public Target {
public:
  /// Each run has `flags`.
  OptTarget(std::string tool, mlir::MLIRContext &context,
            std::vector<std::string> flags)
      : context(context), tool(std::move(tool)), flags(std::move(flags)) {}

  /// `tool` is a path, or a name on PATH. Fails unless it works.
  static llvm::Expected<std::unique_ptr<Target>>
  open(llvm::StringRef tool, mlir::MLIRContext &context,
       std::vector<std::string> flags = {});

  TargetDescription describe() override;
  llvm::Error validate(const Step &step) override;
  llvm::Expected<Ir> import(const Case &tested) override;
  Trace compile(const CompileJob &job) override;
  std::optional<uint64_t> identify(const CompileJob &job) override;
  std::vector<uint64_t> identifyEach(llvm::ArrayRef<std::string> programs,
                                     const Schedule &schedule,
                                     std::chrono::seconds limit) override;
  Trace expand(const CompileJob &job) override;
  Commands reproduce(const CompileJob &job) override;
  llvm::Expected<std::string> toGenericForm(llvm::StringRef text) override;

protected:
  /// Of its last snapshot, and of how it failed.
  static std::optional<uint64_t> hashOf(const Trace &trace);

  mlir::MLIRContext &context;

private:
  using Flags = llvm::ArrayRef<std::string>;

  llvm::Expected<ToolRun> run(Flags more, llvm::StringRef text,
                              std::chrono::seconds limit) const;
  /// Runs no pass. Fails with a plain error if the tool does not take `text`.
  llvm::Expected<std::string> reprint(llvm::StringRef text,
                                      Flags more = {}) const;
  Ir read(std::string output, const Ir *before = nullptr) const;
  /// May name an op or pass that the tool does not know in `unknown`.
  llvm::Expected<std::string> runStep(const Step &step, const Ir &before,
                                      std::chrono::seconds limit,
                                      std::string &unknown, Flags more = {});

  std::string tool;
  std::vector<std::string> flags;
};

} // namespace shapefuzz
