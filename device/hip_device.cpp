#include "device/hip_device.h"

#include "core/verdict.h"
#include "device/hip_environment.h"
#include "device/hip_library.h"

#include "process/gpu_fault.h"
#include "llvm/Object/ELF.h"

namespace shapefuzz {
namespace {

/// HIP takes an image without a length and trusts its section table.
llvm::Error checkSectionTable(llvm::StringRef codeObject) {
  auto file = llvm::object::ELF64LEFile::create(codeObject);
  llvm::Error error = file ? file->sections().takeError() : file.takeError();
  if (!error && file->getHeader().e_shoff == 0)
    error = llvm::createStringError("it has no sections");
  if (!error)
    return llvm::Error::success();
  return makeError(Verdict::ToolError, "malformed code object: " +
                                           llvm::toString(std::move(error)));
}

/// Lays parameters out as the kernel ABI does: each aligned to its size.
std::vector<uint8_t> packArguments(const KernelLaunch &launch) {
  std::vector<uint8_t> packed;
  for (llvm::ArrayRef<uint8_t> argument : launch.arguments) {
    packed.resize(llvm::alignTo(packed.size(), std::bit_ceil(argument.size())));
    llvm::append_range(packed, argument);
  }
  return packed;
}

void *toPointer(DeviceAddress address) {
  return std::bit_cast<void *>(address);
}

class HipDevice : public KernelLauncher {
public:
  HipDevice(const HipLibrary &hip, DeviceLocation location)
      : hip(hip), location(std::move(location)) {}
  ~HipDevice() override {
    unloadModule();
    unsetenv(diagnosisFileVariable);
  }

  llvm::Expected<DeviceAddress> allocate(uint64_t bytes) override {
    void *pointer = nullptr;
    if (llvm::Error error = call("hipMalloc", hip.hipMalloc, &pointer, bytes))
      return error;
    // A GPU's fresh memory may still hold the right answer of an earlier run.
    constexpr int kGarbage = 0x54;
    if (!location.isEmulator && bytes > 0)
      if (llvm::Error error =
              call("hipMemset", hip.hipMemset, pointer, kGarbage, bytes)) {
        release(std::bit_cast<DeviceAddress>(pointer));
        return error;
      }
    return std::bit_cast<DeviceAddress>(pointer);
  }

  void release(DeviceAddress allocation) override {
    llvm::consumeError(call("hipFree", hip.hipFree, toPointer(allocation)));
  }

  llvm::Error upload(DeviceAddress to, llvm::ArrayRef<uint8_t> bytes) override {
    return call("hipMemcpy", hip.hipMemcpy, toPointer(to), bytes.data(),
                bytes.size(), hipMemcpyHostToDevice);
  }

  llvm::Expected<std::vector<UninitialisedRange>>
  download(DeviceAddress from, llvm::MutableArrayRef<uint8_t> bytes) override {
    if (llvm::Error error =
            call("hipMemcpy", hip.hipMemcpy, bytes.data(), toPointer(from),
                 bytes.size(), hipMemcpyDeviceToHost))
      return error;
    std::vector<UninitialisedRange> ranges;
    ranges.reserve(diagnoses.size());
    for (const Diagnosis &diagnosis : diagnoses)
      ranges.push_back(toRange(diagnosis));
    return ranges;
  }

  llvm::Error launch(const KernelLaunch &launch) override {
    if (llvm::Error error = loadModule(launch.codeObject))
      return error;
    hipFunction_t function = nullptr;
    if (llvm::Error error =
            call("hipModuleGetFunction", hip.hipModuleGetFunction, &function,
                 module, launch.kernel.str().c_str()))
      return error;
    // HIP refuses an empty grid, where MLIR runs nothing.
    if (llvm::is_contained(launch.blocks, 0U))
      return llvm::Error::success();

    std::vector<uint8_t> arguments = packArguments(launch);
    size_t size = arguments.size();
    void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, arguments.data(),
                     HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
    if (llvm::Error error =
            call("hipModuleLaunchKernel", hip.hipModuleLaunchKernel, function,
                 launch.blocks[0], launch.blocks[1], launch.blocks[2],
                 launch.threads[0], launch.threads[1], launch.threads[2],
                 launch.dynamicSharedBytes, nullptr, nullptr, extra))
      return error;
    return call("hipDeviceSynchronize", hip.hipDeviceSynchronize);
  }

  std::string name() const override { return location.name; }
  bool isEmulator() const override { return location.isEmulator; }

private:
  /// Calls HIP on this device and leaves what it said in `diagnoses`.
  template <typename Function, typename... Arguments>
  llvm::Error call(llvm::StringRef name, Function function,
                   Arguments... arguments) {
    setenv(diagnosisFileVariable, listener.path().c_str(), /*replace=*/1);
    hipError_t status = hip.hipSetDevice(location.ordinal);
    if (status == hipSuccess)
      status = function(arguments...);
    return conclude(name, status);
  }

  llvm::Error conclude(llvm::StringRef name, hipError_t status) {
    if (llvm::Error error = listener.take().moveInto(diagnoses))
      return error;
    if (status == hipSuccess)
      return llvm::Error::success();
    if (!diagnoses.empty())
      return toError(diagnoses[0]);
    std::string message = (name + " failed on " + location.name + ": " +
                           hip.hipGetErrorName(status))
                              .str();
    if (std::optional<VerdictError> fault = findGpuFault(message))
      return llvm::make_error<VerdictError>(*fault);
    return makeError(status == hipErrorOutOfMemory ? Verdict::Unsupported
                                                   : Verdict::ToolError,
                     message);
  }

  /// Keeps the latest module, since a program launches from one many times.
  llvm::Error loadModule(llvm::StringRef codeObject) {
    if (module && image == codeObject)
      return llvm::Error::success();
    unloadModule();
    image = codeObject.str();
    if (llvm::Error error = checkSectionTable(image))
      return error;
    return call("hipModuleLoadData", hip.hipModuleLoadData, &module,
                image.data());
  }

  void unloadModule() {
    if (module)
      llvm::consumeError(call("hipModuleUnload", hip.hipModuleUnload,
                              std::exchange(module, nullptr)));
  }

  HipLibrary hip;
  DeviceLocation location;
  EmulatorListener listener;
  std::vector<Diagnosis> diagnoses;
  std::string image;
  hipModule_t module = nullptr;
};

} // namespace

llvm::Expected<std::unique_ptr<KernelLauncher>>
openDevice(DeviceChoice choice, Chip chip, unsigned slot) {
  llvm::Expected<DeviceLocation> location = findDevice(choice, chip, slot);
  if (!location)
    return location.takeError();
  llvm::Expected<HipLibrary> hip = HipLibrary::load(location->library);
  if (!hip)
    return hip.takeError();
  return std::make_unique<HipDevice>(*hip, std::move(*location));
}

} // namespace shapefuzz
