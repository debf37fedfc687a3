#pragma once

#include "core/blame.h"
#include "core/kernel_launcher.h"
#include "core/program.h"
#include "core/schedule.h"
#include "core/tensor.h"
#include "core/verdict.h"

#include <chrono>

namespace shapefuzz {

struct CompileJob {
  std::string text;
  Configuration configuration;
  /// In processor time.
  std::chrono::seconds limit;
};

/// One kernel of a module.
struct Dispatch {
  std::string name;
  /// The code generation pipeline that the compiler chose for it.
  std::string pipeline;
  /// Its matrix instructions, and whatever else sets its lowering apart.
  std::vector<std::string> traits;
};

struct RunningPass {
  Step step;
  Stage stage = Stage::Transform;
  /// How often a pass of this name had started before.
  unsigned earlierRuns = 0;
  bool outOfTime = false;
};

struct CompileFailure {
  /// `crash`, `hang`, `invalid-ir` or `compile-failure`; `tool-error` when the
  /// compiler did not take the text or the flags.
  Verdict verdict = Verdict::ToolError;
  std::string message;
  std::vector<std::string> frames;
};

struct Build {
  /// A module to run, or for Depth::Dispatches a text for `read`.
  std::string output;
  std::vector<Dispatch> dispatches;
  std::optional<CompileFailure> failure;
};

/// The program as a pass left it, for `read`.
struct PassDump {
  Step step;
  std::string text;
};

/// A build whose function returns the results of one of its dispatches.
struct PartialBuild {
  std::string module;
  Dispatch last;
  /// What the module should compute, for `read`.
  std::string meaning;
};

struct ModuleResult {
  Tensor tensor;
  /// In bytes. Only the emulator finds any.
  std::vector<UninitialisedRange> uninitialised;
};

/// A compiler that has a pipeline of its own, and a runtime for its modules.
/// Texts are in the compiler's own syntax. The compiler runs in child
/// processes, so no call can kill the caller.
class WholeCompiler {
public:
  virtual ~WholeCompiler() = default;

  /// The name that reports give what runs the back end's modules.
  virtual std::string deviceName(Backend backend) = 0;
  virtual bool isEmulated(Backend backend) = 0;

  virtual llvm::Expected<std::string> write(mlir::ModuleOp program) = 0;
  /// A text in generic form as a program for the interpreter, or `unsupported`.
  virtual llvm::Expected<Program> read(llvm::StringRef generic,
                                       mlir::MLIRContext &context) = 0;
  /// A text in generic form as people write it; itself where that fails.
  virtual std::string toCustomForm(llvm::StringRef generic) = 0;
  /// A user's text that the linked MLIR cannot parse or interpret, as text that
  /// it can, with the same functions and arguments. Fails with `unsupported`,
  /// and with a plain error when the compiler cannot parse it either.
  virtual llvm::Expected<std::string>
  toInterpretableForm(llvm::StringRef text, mlir::MLIRContext &context) = 0;

  virtual Build compile(const CompileJob &job) = 0;

  /// Calls `function` of a module with the compiler's own runtime. Fails as a
  /// KernelLauncher does, and so never with `crash`.
  virtual llvm::Expected<std::vector<ModuleResult>>
  run(llvm::StringRef module, Backend backend, mlir::func::FuncOp function,
      const Inputs &inputs, std::chrono::seconds limit) = 0;

  /// Compiles again, and gives the innermost pass that was running when the
  /// compile failed or ran out of time.
  virtual std::optional<RunningPass> findFailingPass(const CompileJob &job) = 0;
  /// The program as that pass found it; empty if there is no telling.
  virtual std::string programBefore(const CompileJob &job,
                                    const RunningPass &pass) = 0;
  /// The input, with no step, and then each change to the module that holds
  /// `function`, to the end of dispatch creation.
  virtual std::vector<PassDump> traceToDispatches(const CompileJob &job,
                                                  llvm::StringRef function) = 0;
  /// Counts from 0, in program order. Nothing when there is no such dispatch,
  /// or it does not compile.
  virtual std::optional<PartialBuild> compileUpTo(const CompileJob &job,
                                                  llvm::StringRef function,
                                                  unsigned dispatch) = 0;
  /// Flags that steer the compile of `suspects` another way than the
  /// configuration does. Each overrides a flag of the same name before it.
  virtual std::vector<std::string>
  detours(const Configuration &configuration,
          llvm::ArrayRef<Dispatch> suspects) = 0;

  /// Runs passCommand(step) on `text`, and gives the generic form of the
  /// result. Fails with `crash`, `hang`, or `compile-failure` and all errors.
  virtual llvm::Expected<std::string> runPass(const Step &step,
                                              llvm::StringRef text,
                                              std::chrono::seconds limit) = 0;
  /// As Judgement has them.
  virtual std::vector<std::string> passCommand(const Step &step) const = 0;
  virtual std::vector<std::string> compileCommand(const CompileJob &job) = 0;
  virtual std::vector<std::string> runCommand(Backend backend) = 0;
};

} // namespace shapefuzz
