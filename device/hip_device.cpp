#include "device/hip_device.h"

#include "core/verdict.h"
#include "device/diagnosis.h"
#include "device/hip_library.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <sys/mman.h>
#include <unistd.h>

namespace shapefuzz {
namespace {

Verdict verdictOf(DiagnosisKind kind) {
  switch (kind) {
  case DiagnosisKind::MemoryFault:
    return Verdict::MemoryFault;
  case DiagnosisKind::Race:
    return Verdict::Race;
  case DiagnosisKind::Hang:
    return Verdict::Hang;
  case DiagnosisKind::UninitialisedUse:
  case DiagnosisKind::UninitialisedDownload:
  case DiagnosisKind::Trap:
    return Verdict::WrongResult;
  case DiagnosisKind::Unsupported:
    return Verdict::Unsupported;
  case DiagnosisKind::InvalidRequest:
    break;
  }
  return Verdict::ToolError;
}

Verdict verdictOf(hipError_t status) {
  switch (status) {
  case hipErrorIllegalAddress:
    return Verdict::MemoryFault;
  case hipErrorLaunchTimeOut:
    return Verdict::Hang;
  case hipErrorOutOfMemory:
    return Verdict::Unsupported;
  default:
    return Verdict::ToolError;
  }
}

/// Receives the emulator's diagnoses. It has no name in any folder, so a killed
/// process leaves nothing behind.
class DiagnosisFile {
public:
  explicit DiagnosisFile(int descriptor)
      : descriptor(descriptor),
        path("/proc/self/fd/" + std::to_string(descriptor)) {}
  DiagnosisFile(const DiagnosisFile &) = delete;
  ~DiagnosisFile() {
    unsetenv(diagnosisFileVariable);
    close(descriptor);
  }

  void listen() const { setenv(diagnosisFileVariable, path.c_str(), 1); }

  llvm::Expected<std::vector<Diagnosis>> take() const {
    std::vector<Diagnosis> diagnoses;
    if (lseek(descriptor, 0, SEEK_END) == 0)
      return diagnoses;
    auto text = llvm::MemoryBuffer::getFileAsStream(path);
    if (!text || ftruncate(descriptor, 0) != 0)
      return makeError(Verdict::ToolError, "cannot read diagnoses in " + path);
    for (llvm::StringRef line :
         llvm::split((*text)->getBuffer().rtrim(), '\n')) {
      std::optional<Diagnosis> diagnosis = parseDiagnosis(line);
      if (!diagnosis)
        return makeError(Verdict::ToolError, "unreadable diagnosis: " + line);
      diagnoses.push_back(std::move(*diagnosis));
    }
    return diagnoses;
  }

private:
  int descriptor;
  std::string path;
};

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
  HipDevice(const HipLibrary &hip, int ordinal, std::string deviceName,
            bool emulated, int diagnosisDescriptor)
      : hip(hip), ordinal(ordinal), deviceName(std::move(deviceName)),
        emulated(emulated), diagnosisFile(diagnosisDescriptor) {}
  ~HipDevice() override { unloadModule(); }

  llvm::Expected<DeviceAddress> allocate(uint64_t bytes) override {
    void *pointer = nullptr;
    if (llvm::Error error = call("hipMalloc", hip.hipMalloc, &pointer, bytes))
      return error;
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
    for (Diagnosis &diagnosis : diagnoses) {
      uint64_t begin = diagnosis.address.value_or(from) - from;
      ranges.push_back({begin, begin + diagnosis.bytes.value_or(0),
                        std::move(diagnosis.message)});
    }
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

  std::string name() const override { return deviceName; }
  bool isEmulator() const override { return emulated; }

private:
  /// Calls HIP on this device and leaves what it said in `diagnoses`.
  template <typename Function, typename... Arguments>
  llvm::Error call(llvm::StringRef name, Function function,
                   Arguments... arguments) {
    diagnosisFile.listen();
    hipError_t status = hip.hipSetDevice(ordinal);
    if (status == hipSuccess)
      status = function(arguments...);
    return conclude(name, status);
  }

  llvm::Error conclude(llvm::StringRef name, hipError_t status) {
    if (llvm::Error error = diagnosisFile.take().moveInto(diagnoses))
      return error;
    if (status == hipSuccess)
      return llvm::Error::success();
    if (!diagnoses.empty())
      return makeError(verdictOf(diagnoses[0].kind), diagnoses[0].message);
    return makeError(verdictOf(status), name + " failed on " + deviceName +
                                            ": " + hip.hipGetErrorName(status));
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
  int ordinal;
  std::string deviceName;
  bool emulated;
  DiagnosisFile diagnosisFile;
  std::vector<Diagnosis> diagnoses;
  std::string image;
  hipModule_t module = nullptr;
};

llvm::Expected<std::unique_ptr<KernelLauncher>>
openInLibrary(const std::string &path, Chip chip) {
  llvm::Expected<HipLibrary> hip = HipLibrary::load(path);
  if (!hip)
    return hip.takeError();
  int count = 0;
  hipError_t status = hip->hipInit(0);
  if (status == hipSuccess)
    status = hip->hipGetDeviceCount(&count);
  if (status != hipSuccess)
    return llvm::createStringError(path + " finds no GPU (" +
                                   hip->hipGetErrorName(status) + ")");

  std::vector<std::string> others;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    hipDeviceProp_t properties{};
    if (hip->hipGetDeviceProperties(&properties, ordinal) != hipSuccess)
      continue;
    // Features may follow the chip, as in "gfx942:sramecc+:xnack-".
    llvm::StringRef found =
        llvm::StringRef(properties.gcnArchName).split(':').first;
    if (found != toString(chip)) {
      others.push_back(found.str());
      continue;
    }
    int descriptor = memfd_create("shapefuzz-diagnoses", MFD_CLOEXEC);
    if (descriptor < 0)
      return llvm::createFileError("memfd_create", llvm::errnoAsErrorCode());
    llvm::StringRef name = properties.name;
    return std::make_unique<HipDevice>(
        *hip, ordinal, (name + " (" + found + ")").str(),
        name == llvm::StringRef(emulatorName), descriptor);
  }
  return llvm::createStringError(
      path + " finds " +
      (others.empty() ? "no GPU" : "only " + llvm::join(others, ", ")));
}

std::string emulatorPath() {
  llvm::SmallString<128> path(llvm::sys::path::parent_path(
      llvm::sys::fs::getMainExecutable(nullptr, nullptr)));
  llvm::sys::path::append(path, "../lib/shapefuzz/libamdhip64.so");
  return path.str().str();
}

} // namespace

llvm::Expected<std::unique_ptr<KernelLauncher>> openDevice(DeviceChoice choice,
                                                           Chip chip) {
  if (choice != DeviceChoice::Emulator) {
    auto gpu = openInLibrary("libamdhip64.so", chip);
    if (gpu)
      return gpu;
    std::string cause = llvm::toString(gpu.takeError());
    if (choice == DeviceChoice::Hip)
      return llvm::createStringError("no " + toString(chip) + " GPU: " + cause);
  }
  auto emulator = openInLibrary(emulatorPath(), chip);
  if (!emulator)
    return llvm::createStringError("cannot load the emulator: " +
                                   llvm::toString(emulator.takeError()));
  return emulator;
}

} // namespace shapefuzz
