#pragma once

#include "core/target.h"
#include "targets/opt/first_look.h"
#include "targets/opt/output_reader.h"

namespace shapefuzz {

/// A program that takes mlir-opt's flags, driven through text.
class OptTarget : public Target {
public:
  /// Each run has `flags`.
  OptTarget(std::string tool, mlir::MLIRContext &context,
            std::vector<std::string> flags)
      : context(context), tool(std::move(tool), std::move(flags)),
        reader(this->tool, context) {}

  /// `tool` is a path, or a name on PATH.
  static llvm::Expected<std::unique_ptr<Target>>
  open(llvm::StringRef tool, mlir::MLIRContext &context,
       std::vector<std::string> flags = {});

  llvm::Error tryOut() override;
  TargetDescription describe() override;
  std::set<std::string> listOptions() override;
  llvm::Expected<std::vector<std::string>>
  listFunctions(llvm::StringRef text) override {
    return reader.listFunctions(text);
  }
  void prepare(llvm::ArrayRef<std::string> programs, const Schedule &schedule,
               std::chrono::seconds limit) override;
  void expect(llvm::ArrayRef<Case> cases, std::chrono::seconds limit) override;
  llvm::Error validate(const Step &step) override;
  llvm::Expected<Ir> import(const Case &tested) override {
    return reader.import(tested.program, tested.function);
  }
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
  using Flags = OptTool::Flags;

  /// May name an op or pass that the tool does not know in `unknown`.
  llvm::Expected<std::string> runStep(const Step &step, const Ir &before,
                                      std::chrono::seconds limit,
                                      std::string &unknown, Flags more = {});

  /// Runs the steps up to `last` in one process. A pass of a pipeline may count
  /// on what text does not carry, such as the dialects that others have loaded.
  llvm::Expected<std::string> retryInOneRun(const CompileJob &job, size_t last,
                                            VerdictError failure);

  OptTool tool;
  OutputReader reader;
  FirstLook firstLook{tool};
};

} // namespace shapefuzz
