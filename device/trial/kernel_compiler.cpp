#include "device/trial/kernel_compiler.h"

#include "lld/Common/Driver.h"
#include "llvm-c/Analysis.h"
#include "llvm-c/Core.h"
#include "llvm-c/IRReader.h"
#include "llvm-c/Target.h"
#include "llvm-c/TargetMachine.h"
#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

LLD_HAS_DRIVER(elf)

namespace shapefuzz::trial {

static constexpr const char *triple = "amdgcn-amd-amdhsa";

static llvm::Error takeMessage(char *message) {
  llvm::Error error = llvm::createStringError(llvm::Twine(message));
  LLVMDisposeMessage(message);
  return error;
}

static LLVMTargetMachineRef createMachine(Chip chip, unsigned level) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  return LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), triple,
                                 toString(chip).str().c_str(), "",
                                 static_cast<LLVMCodeGenOptLevel>(level),
                                 LLVMRelocPIC, LLVMCodeModelDefault);
}

static llvm::Error compileToFile(llvm::StringRef llvmIr, Chip chip,
                                 unsigned level, llvm::StringRef morePasses,
                                 const char *path) {
  LLVMTargetMachineRef machine = createMachine(chip, level);
  LLVMContextRef context = LLVMContextCreate();
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  std::string text =
      ("target triple = \"" + llvm::Twine(triple) + "\"\n" + llvmIr).str();
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(
      text.data(), text.size(), "kernel", true);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  llvm::scope_exit dispose([&] {
    LLVMDisposeTargetData(layout);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMDisposePassBuilderOptions(options);
    LLVMContextDispose(context);
    LLVMDisposeTargetMachine(machine);
  });

  LLVMModuleRef module = nullptr;
  char *message = nullptr;
  if (LLVMParseIRInContext2(context, buffer, &module, &message))
    return takeMessage(message);
  LLVMSetModuleDataLayout(module, layout);
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
    return takeMessage(message);
  LLVMDisposeMessage(message);
  std::string passes = "default<O" + std::to_string(level) + ">";
  if (!morePasses.empty())
    passes += "," + morePasses.str();
  if (LLVMErrorRef error =
          LLVMRunPasses(module, passes.c_str(), machine, options))
    return llvm::unwrap(error);
  if (LLVMTargetMachineEmitToFile(machine, module, path, LLVMObjectFile,
                                  &message))
    return takeMessage(message);
  return llvm::Error::success();
}

llvm::Expected<std::string> compileKernels(llvm::StringRef llvmIr, Chip chip,
                                           unsigned level,
                                           llvm::StringRef morePasses) {
  llvm::SmallString<128> object;
  if (std::error_code error =
          llvm::sys::fs::createTemporaryFile("kernel", "o", object))
    return llvm::errorCodeToError(error);
  std::string linked = (object + ".hsaco").str();
  llvm::FileRemover removeObject(object), removeLinked(linked);
  if (llvm::Error error =
          compileToFile(llvmIr, chip, level, morePasses, object.c_str()))
    return error;

  std::string log;
  llvm::raw_string_ostream logStream(log);
  if (lld::lldMain({"ld.lld", "-shared", "--threads=1", object.c_str(), "-o",
                    linked.c_str()},
                   logStream, logStream, {{lld::Gnu, &lld::elf::link}})
          .retCode != 0)
    return llvm::createStringError(log);
  auto file = llvm::MemoryBuffer::getFile(linked);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  return (*file)->getBuffer().str();
}

} // namespace shapefuzz::trial
