#include "targets/linked_compiler.h"

#include "core/time_sheet.h"
#include "core/verdict.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "passes/registration.h"
#include "targets/opt_flag.h"
#include "llvm/Config/llvm-config.h"

namespace shapefuzz {

using namespace mlir;

namespace {

llvm::Expected<std::unique_ptr<PassManager>>
buildPassManager(const Step &step, MLIRContext &context) {
  auto manager = std::make_unique<PassManager>(
      &context, ModuleOp::getOperationName(), PassManager::Nesting::Implicit);
  // A verifier failure would look like a pass that declined.
  manager->enableVerifier(false);
  OpPassManager *nested = manager.get();
  for (const std::string &anchor : step.anchors)
    nested = anchor == "any" ? &nested->nestAny() : &nested->nest(anchor);

  // parsePassPipeline would turn implicit nesting off.
  const PassRegistryEntry *entry = PassInfo::lookup(step.pass);
  if (!entry)
    entry = PassPipelineInfo::lookup(step.pass);
  if (!entry)
    return llvm::createStringError("there is no pass '" + step.pass + "'");
  std::string cause;
  auto keepCause = [&](const Twine &message) {
    cause = StringRef(message.str()).trim();
    return failure();
  };
  if (failed(entry->addToPipeline(*nested, step.options, keepCause)))
    return llvm::createStringError(
        "cannot run '" + step.str() +
        "': " + (cause.empty() ? "an option's value is wrong" : cause));
  return manager;
}

} // namespace

LinkedCompiler::LinkedCompiler(const TargetOptions &options,
                               MLIRContext &context)
    : chip(options.chip), context(context), faults(options.faults) {
  registerPasses();
  plantFaults(context, faults);
}

llvm::Error LinkedCompiler::validate(const Step &step) {
  for (StringRef anchor : step.anchors) {
    context.getOrLoadDialect(anchor.split('.').first);
    if (anchor != "any" && !context.isOperationRegistered(anchor))
      return llvm::createStringError("cannot run '" + step.str() +
                                     "': there is no op '" + anchor + "'");
  }
  return buildPassManager(step, context).takeError();
}

llvm::Error LinkedCompiler::apply(const Step &step, Program &program,
                                  std::chrono::seconds /*limit*/) {
  // The canonicalizer takes longer to collect its patterns than to run, and
  // keeps nothing else. MLIR has it collect them again once a dialect is
  // loaded.
  std::unique_ptr<PassManager> once;
  std::unique_ptr<PassManager> &manager =
      step.pass == "canonicalize" ? canonicalizers[step.str()] : once;
  if (!manager)
    if (llvm::Error error = buildPassManager(step, context).moveInto(manager))
      return error;
  DiagnosticLog log(context);
  Timed timed(Work::Passes);
  if (succeeded(manager->run(*program)))
    return llvm::Error::success();
  const std::string &cause = log.firstError();
  return makeError(isUnsupported(cause) ? Verdict::Unsupported
                                        : Verdict::CompileFailure,
                   cause.empty() ? "the pass failed without a message" : cause);
}

llvm::Expected<std::string>
LinkedCompiler::toGenericForm(StringRef text, std::chrono::seconds /*limit*/) {
  llvm::Expected<Program> program = parseProgram(text, context);
  if (!program)
    return program.takeError();
  std::string generic;
  llvm::raw_string_ostream stream(generic);
  (*program)->print(stream, OpPrintingFlags().printGenericOpForm());
  return generic;
}

std::string LinkedCompiler::compiler() const {
  return "MLIR " LLVM_VERSION_STRING;
}

std::vector<std::string> LinkedCompiler::commandFor(const Step &step) const {
  if (!StringRef(step.pass).starts_with("sf-"))
    return {"mlir-opt", optFlagFor(step)};
  std::vector<std::string> command = {"shapefuzz-opt", optFlagFor(step)};
  for (Fault fault : faults)
    if (guiltyPass(fault) == step.pass)
      command.push_back("--plant=" + toString(fault).str());
  return command;
}

} // namespace shapefuzz
