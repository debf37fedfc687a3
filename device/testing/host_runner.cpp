#include "device/testing/host_runner.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

namespace shapefuzz::trial {

namespace orc = llvm::orc;

/// Debian 12's libgcc has no conversions to bf16. The result travels in the low
/// bits of a float's register.
template <typename From>
static float truncateToBfloat(From from) {
  llvm::APFloat value(from);
  bool losesInfo = false;
  value.convert(llvm::APFloat::BFloat(), llvm::RoundingMode::NearestTiesToEven,
                &losesInfo);
  return std::bit_cast<float, uint32_t>(value.bitcastToAPInt().getZExtValue());
}

static llvm::Expected<std::unique_ptr<orc::LLJIT>> createJit() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  // The baseline processor, so that a seed means the same on every host.
  orc::JITTargetMachineBuilder machine{
      llvm::Triple(llvm::sys::getProcessTriple())};
  machine.setCodeGenOptLevel(llvm::CodeGenOptLevel::None);
  auto jit = orc::LLJITBuilder().setJITTargetMachineBuilder(machine).create();
  if (!jit)
    return jit;
  orc::SymbolMap symbols;
  symbols[(*jit)->mangleAndIntern("__truncsfbf2")] =
      orc::ExecutorSymbolDef::fromPtr(truncateToBfloat<float>,
                                      llvm::JITSymbolFlags::Exported);
  symbols[(*jit)->mangleAndIntern("__truncdfbf2")] =
      orc::ExecutorSymbolDef::fromPtr(truncateToBfloat<double>,
                                      llvm::JITSymbolFlags::Exported);
  if (llvm::Error error =
          (*jit)->getMainJITDylib().define(orc::absoluteSymbols(symbols)))
    return error;
  return jit;
}

llvm::Expected<std::vector<uint8_t>> runOnHost(const RandomFunction &function) {
  auto context = std::make_unique<llvm::LLVMContext>();
  llvm::SMDiagnostic diagnostic;
  auto module = llvm::parseAssemblyString(function.module(std::nullopt),
                                          diagnostic, *context);
  if (!module)
    return llvm::createStringError(diagnostic.getMessage() + " in " +
                                   diagnostic.getLineContents());
  auto jit = createJit();
  if (!jit)
    return jit.takeError();
  if (llvm::Error error =
          (*jit)->addIRModule({std::move(module), std::move(context)}))
    return error;
  auto address = (*jit)->lookup("k");
  if (!address)
    return address.takeError();

  std::vector<uint8_t> output(RandomFunction::threads *
                              RandomFunction::outputRowBytes);
  for (uint32_t thread = 0; thread < RandomFunction::threads; ++thread)
    address->toPtr<void(const uint8_t *, uint8_t *, uint32_t)>()(
        function.input.data(), output.data(), thread);
  return output;
}

} // namespace shapefuzz::trial
