// Compiles a gpu.module in the ROCDL dialect to a linked code object, in this
// process and without ROCm's device libraries.

#include "core/memory_file.h"
#include "lld/Common/Driver.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "passes/pass.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <map>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace shapefuzz {

using namespace mlir;

namespace {

/// The newest that ROCm 5 loads, in the unit of LLVM's module flag.
constexpr unsigned kCodeObjectVersion = 500;

/// Making a TargetMachine costs as much as compiling a small kernel.
llvm::TargetMachine &targetMachine(Chip chip, llvm::CodeGenOptLevel level) {
  static std::map<std::pair<Chip, llvm::CodeGenOptLevel>,
                  std::unique_ptr<llvm::TargetMachine>>
      machines;
  std::unique_ptr<llvm::TargetMachine> &machine = machines[{chip, level}];
  if (!machine) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    llvm::Triple triple("amdgcn-amd-amdhsa");
    std::string error;
    machine.reset(llvm::TargetRegistry::lookupTarget(triple, error)
                      ->createTargetMachine(triple, toString(chip), "", {},
                                            llvm::Reloc::PIC_, std::nullopt,
                                            level));
  }
  return *machine;
}

/// What a call of the device library's `__ocml_NAME_TYPE` computes, for the
/// functions that the back end expands at full accuracy. Null for others.
llvm::Value *inlineLibraryCall(llvm::CallInst &call) {
  StringRef name = call.getCalledFunction()->getName();
  if (!name.consume_front("__ocml_"))
    return nullptr;
  name = name.rsplit('_').first;
  llvm::IRBuilder<> builder(&call);
  llvm::Value *operand = call.getArgOperand(0);
  if (name == "fmod")
    return builder.CreateFRem(operand, call.getArgOperand(1));
  if (name == "rsqrt")
    return builder.CreateFDiv(
        llvm::ConstantFP::get(call.getType(), 1),
        builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, operand));
  bool isExact = llvm::is_contained({"ceil", "floor", "fabs", "sqrt"}, name);
  bool isExpanded =
      llvm::is_contained({"exp", "exp2", "log", "log2", "log10"}, name) &&
      !call.getType()->isDoubleTy();
  if (!isExact && !isExpanded)
    return nullptr;
  return builder.CreateUnaryIntrinsic(
      llvm::Intrinsic::lookupIntrinsicID(("llvm." + name).str()), operand);
}

LogicalResult inlineLibraryCalls(llvm::Module &kernels, Operation *origin) {
  for (llvm::Function &function : kernels) {
    if (!function.isDeclaration() || function.isIntrinsic())
      continue;
    for (llvm::User *user : llvm::make_early_inc_range(function.users())) {
      auto *call = dyn_cast<llvm::CallInst>(user);
      llvm::Value *value = call && call->getCalledFunction() == &function
                               ? inlineLibraryCall(*call)
                               : nullptr;
      if (!value)
        return emitUnsupported(origin, "it needs " + function.getName() +
                                           " from a device library");
      call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }
  return success();
}

/// An op that no step has converted shows a gap in our pipeline, not a bug of
/// MLIR. Casts are only the traces of such an op.
LogicalResult checkConverted(gpu::GPUModuleOp module) {
  WalkResult walk = module.walk([](Operation *op) -> WalkResult {
    if (isa<gpu::GPUModuleOp, UnrealizedConversionCastOp>(op) ||
        isa_and_nonnull<LLVM::LLVMDialect, ROCDL::ROCDLDialect>(
            op->getDialect()))
      return success();
    return emitUnsupported(op, "no step converts it to the LLVM dialect");
  });
  return failure(walk.wasInterrupted());
}

void optimize(llvm::Module &kernels, llvm::TargetMachine &machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  const std::array levels = {
      llvm::OptimizationLevel::O0, llvm::OptimizationLevel::O1,
      llvm::OptimizationLevel::O2, llvm::OptimizationLevel::O3};
  builder
      .buildPerModuleDefaultPipeline(
          levels[llvm::to_underlying(machine.getOptLevel())])
      .run(kernels, modules);
}

/// Without a handler, LLVM exits on its first error.
void keepErrors(const llvm::DiagnosticInfo *diagnostic, void *errors) {
  if (diagnostic->getSeverity() != llvm::DS_Error)
    return;
  llvm::raw_string_ostream os(*static_cast<std::string *>(errors));
  llvm::DiagnosticPrinterRawOStream printer(os);
  diagnostic->print(printer);
}

/// Translation has verified the module, but not by the target's own rules,
/// which only a gap in our pipeline breaks.
LogicalResult adoptTarget(llvm::Module &kernels, llvm::TargetMachine &machine,
                          Operation *origin) {
  kernels.setTargetTriple(machine.getTargetTriple());
  kernels.setDataLayout(machine.createDataLayout());
  std::string errors;
  llvm::raw_string_ostream log(errors);
  if (llvm::verifyModule(kernels, &log))
    return emitUnsupported(origin, StringRef(errors).split('\n').first);
  return success();
}

llvm::Expected<SmallString<0>> compile(llvm::Module &kernels,
                                       llvm::TargetMachine &machine) {
  kernels.addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version",
                        kCodeObjectVersion);
  std::string errors;
  kernels.getContext().setDiagnosticHandlerCallBack(keepErrors, &errors);
  optimize(kernels, machine);

  SmallString<0> object;
  llvm::raw_svector_ostream os(object);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, os, nullptr,
                              llvm::CodeGenFileType::ObjectFile);
  passes.run(kernels);
  if (!errors.empty())
    return llvm::createStringError(errors);
  return object;
}

/// LLD writes only to a real folder, whose disk may be full, or to standard
/// output.
llvm::Expected<std::string> link(StringRef object) {
  MemoryFile input(object);
  MemoryFile output;
  std::string errors;
  llvm::raw_string_ostream log(errors);
  llvm::outs().flush();
  int standardOutput = dup(STDOUT_FILENO);
  dup2(output.descriptor(), STDOUT_FILENO);
  lld::Result result =
      lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1",
                    input.path().c_str(), "-o", "-"},
                   log, log, {{lld::Gnu, &lld::elf::link}});
  llvm::outs().flush();
  dup2(standardOutput, STDOUT_FILENO);
  close(standardOutput);
  if (result.retCode != 0)
    return llvm::createStringError(errors);
  return output.read();
}

struct CompileKernels : NamedPass<CompileKernels> {
  static constexpr StringLiteral kName = "sf-compile-kernels";
  static constexpr StringLiteral kSummary =
      "Turn each gpu.module into a gpu.binary with LLVM's AMDGPU back end";

  ChipOption chip{*this};
  Option<unsigned> optLevel{*this, "opt-level", llvm::cl::desc("From 0 to 3"),
                            llvm::cl::init(2)};

  void getDependentDialects(DialectRegistry &registry) const override {
    registerGPUDialectTranslation(registry);
    registerLLVMDialectTranslation(registry);
    registerROCDLDialectTranslation(registry);
    registry.insert<ROCDL::ROCDLDialect>();
  }

  LogicalResult replaceByBinary(gpu::GPUModuleOp module) {
    std::optional<llvm::CodeGenOptLevel> level =
        llvm::CodeGenOpt::getLevel(optLevel);
    if (!level)
      return module.emitError("opt-level must be from 0 to 3");
    if (failed(checkConverted(module)))
      return failure();
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> kernels =
        translateModuleToLLVMIR(module, context);
    llvm::TargetMachine &machine = targetMachine(chip, *level);
    if (!kernels || failed(inlineLibraryCalls(*kernels, module)) ||
        failed(adoptTarget(*kernels, machine, module)))
      return failure();
    llvm::Expected<SmallString<0>> object = compile(*kernels, machine);
    if (!object)
      return module.emitError(llvm::toString(object.takeError()));
    llvm::Expected<std::string> linked = link(*object);
    if (!linked)
      return module.emitError(llvm::toString(linked.takeError()));

    OpBuilder builder(module);
    Attribute codeObject = gpu::ObjectAttr::get(
        ROCDL::ROCDLTargetAttr::get(&getContext(), optLevel,
                                    "amdgcn-amd-amdhsa", toString(chip)),
        gpu::CompilationTarget::Binary, builder.getStringAttr(*linked));
    gpu::BinaryOp::create(builder, module.getLoc(), module.getName(), nullptr,
                          ArrayRef(codeObject));
    module.erase();
    return success();
  }

  void runOnOperation() override {
    for (auto module : collect<gpu::GPUModuleOp>())
      if (failed(replaceByBinary(module)))
        return signalPassFailure();
  }
};

} // namespace

void registerCodeObjectPass() { PassRegistration<CompileKernels>(); }

} // namespace shapefuzz
