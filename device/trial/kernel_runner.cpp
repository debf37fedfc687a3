#include "device/trial/kernel_runner.h"

#include "device/trial/kernel_compiler.h"

#include "llvm/ADT/ScopeExit.h"

namespace shapefuzz::trial {

static llvm::Error run(llvm::StringRef codeObject, Chip chip,
                       const RunOptions &options, Outcome &outcome) {
  std::unique_ptr<KernelLauncher> device;
  if (llvm::Error error = openDevice(options.device, chip).moveInto(device))
    return error;
  DeviceAddress input = 0, output = 0;
  llvm::scope_exit release([&] {
    device->release(input);
    device->release(output);
  });
  if (llvm::Error error =
          device->allocate(options.input.size()).moveInto(input))
    return error;
  if (llvm::Error error =
          device->allocate(options.outputBytes).moveInto(output))
    return error;
  if (llvm::Error error = device->upload(input, options.input))
    return error;

  KernelLaunch launch{
      codeObject, "k", {options.blocks, 1, 1}, {options.threads, 1, 1}};
  for (DeviceAddress address : {input, output})
    llvm::append_range(launch.arguments.emplace_back(),
                       bytesOf<DeviceAddress>({address}));
  if (llvm::Error error = device->launch(launch))
    return error;
  outcome.output.resize(options.outputBytes);
  return device->download(output, outcome.output)
      .moveInto(outcome.uninitialised);
}

Outcome runCodeObject(llvm::StringRef codeObject, Chip chip,
                      const RunOptions &options) {
  Outcome outcome;
  if (llvm::Error error = run(codeObject, chip, options, outcome)) {
    VerdictError failure = takeVerdict(std::move(error));
    return {failure.verdict, failure.text};
  }
  return outcome;
}

std::string kernelModule(llvm::StringRef body, llvm::StringRef features) {
  return (R"(
    @lds = internal addrspace(3) global [1024 x i8] poison, align 16
    define amdgpu_kernel void @k(ptr noalias %in, ptr noalias %out) #0 {
    entry:
      %tid = call i32 @llvm.amdgcn.workitem.id.x()
      %block = call i32 @llvm.amdgcn.workgroup.id.x()
      %mine = getelementptr i32, ptr %out, i32 %tid
      )" + body +
          "\nret void\n}\nattributes #0 = {\"target-features\"=\"" + features +
          "\"}\n")
      .str();
}

Outcome runModule(llvm::StringRef llvmIr, Chip chip, const RunOptions &options,
                  unsigned level) {
  llvm::Expected<std::string> codeObject = compileKernels(llvmIr, chip, level);
  if (!codeObject)
    return {Verdict::CompileFailure, llvm::toString(codeObject.takeError())};
  return runCodeObject(*codeObject, chip, options);
}

} // namespace shapefuzz::trial
