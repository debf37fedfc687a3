// The emulator under programs that are not ours: IREE's runtime, and the HIP
// calls that only such programs make.

#include "device/hip_environment.h"
#include "device/trial/kernel_compiler.h"
#include "device/trial/kernel_runner.h"
#include "process/tool_run.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <hip/hip_runtime_api.h>
#include <thread>
#include <unistd.h>

namespace shapefuzz::trial {
namespace {

using llvm::StringRef;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

DeviceLocation findEmulator(Chip chip) {
  return llvm::cantFail(findDevice(DeviceChoice::Emulator, chip));
}

template <typename T>
std::string rawBytes(const std::vector<T> &values) {
  return llvm::toStringRef(bytesOf(values)).str();
}

/// One module of an IREE release, on the emulator.
class IreeModule {
public:
  IreeModule(StringRef release, Chip chip, StringRef program)
      : tools(SHAPEFUZZ_IREE_DIR "/" + release.str() + "/bin/"),
        device(findEmulator(chip)) {
    std::string target =
        release == "3.14.0" ? "--iree-rocm-target=" : "--iree-hip-target=";
    ToolRun compile =
        run({tools + "iree-compile", "-", "--iree-hal-target-device=hip",
             target + toString(chip).str()},
            program);
    EXPECT_EQ(compile.status, 0) << compile.errors;
    module = compile.output;
  }

  /// Gives the bytes of `count` results.
  std::vector<std::string>
  call(const EmulatorListener &listener, std::vector<std::string> flags,
       size_t count, const std::string &stepLimit = "1000000") const {
    flags.insert(flags.begin(),
                 {"/usr/bin/env", listener.environmentEntry(),
                  "SHAPEFUZZ_EMULATOR_STEP_LIMIT=" + stepLimit,
                  tools + "iree-run-module", "--module=-",
                  "--hip_dylib_path=file:" + device.library,
                  "--device=hip://" + std::to_string(device.ordinal)});
    std::vector<MemoryFile> files(count);
    for (const MemoryFile &file : files)
      flags.push_back(llvm::formatv("--output=@/proc/{0}/fd/{1}", getpid(),
                                    file.descriptor()));
    run(flags, module);
    std::vector<std::string> results;
    results.reserve(std::size(files));
    for (const MemoryFile &file : files)
      results.push_back(file.read());
    return results;
  }

private:
  static ToolRun run(const std::vector<std::string> &command, StringRef input) {
    return llvm::cantFail(runTool(llvm::to_vector_of<StringRef>(command), input,
                                  std::chrono::seconds(300)));
  }

  std::string tools;
  DeviceLocation device;
  std::string module;
};

/// `@product` pads its operands for a matrix instruction and updates its last
/// one. `@part` leaves most of its second result unwritten.
constexpr StringRef program = R"(
  func.func @product(%a: tensor<3x3xf16>, %b: tensor<3x3xf16>, %c: tensor<3x3xf32>) -> tensor<3x3xf32> {
    %d = linalg.matmul ins(%a, %b : tensor<3x3xf16>, tensor<3x3xf16>) outs(%c : tensor<3x3xf32>) -> tensor<3x3xf32>
    return %d : tensor<3x3xf32>
  }
  func.func @part(%a: tensor<2xi8>) -> (tensor<2xi8>, tensor<7xi8>) {
    %empty = tensor.empty() : tensor<7xi8>
    %part = tensor.insert_slice %a into %empty[1] [2] [1] : tensor<2xi8> into tensor<7xi8>
    return %a, %part : tensor<2xi8>, tensor<7xi8>
  })";

void checkProduct(const IreeModule &module) {
  std::vector<std::string> flags = {
      "--function=product", "--input=3x3xf16=1 2 3 4 5 6 7 8 9",
      "--input=3x3xf16=0 1 0 0 0 2 3 0 0", "--input=3x3xf32=100"};
  EmulatorListener listener;
  std::vector<std::string> results = module.call(listener, flags, 1);
  ASSERT_EQ(llvm::toString(listener.failure()), "");
  EXPECT_EQ(results[0],
            rawBytes<float>({109, 101, 104, 118, 104, 110, 127, 107, 116}));
  EXPECT_THAT(llvm::cantFail(listener.uninitialisedIn({results[0]})),
              ElementsAre(IsEmpty()));

  module.call(listener, flags, 1, /*stepLimit=*/"5");
  llvm::Error failure = listener.failure();
  ASSERT_TRUE(static_cast<bool>(failure));
  EXPECT_EQ(takeVerdict(std::move(failure)).verdict, Verdict::Hang);
}

void checkPart(const IreeModule &module) {
  EmulatorListener listener;
  std::vector<std::string> results =
      module.call(listener, {"--function=part", "--input=2xi8=5 6"}, 2);
  ASSERT_EQ(llvm::toString(listener.failure()), "");
  EXPECT_EQ(results[1].substr(1, 2), "\5\6");
  auto unwritten = HasSubstr("nothing wrote");
  EXPECT_THAT(
      llvm::cantFail(listener.uninitialisedIn({results[0], results[1]})),
      ElementsAre(IsEmpty(), ElementsAre(FieldsAre(0, 1, unwritten),
                                         FieldsAre(3, 7, unwritten))));
  // Another result with the same bytes might be the one that was written.
  EXPECT_THAT(
      llvm::cantFail(listener.uninitialisedIn({results[1], results[1]})),
      ElementsAre(IsEmpty(), IsEmpty()));
}

TEST(IreeRuntime, RunsAndIsDiagnosedOnTheEmulator) {
  // 3.1.0 preloads arguments behind a trap, and passes its LDS size at launch.
  const std::pair<StringRef, Chip> setups[] = {
      {"3.1.0", kGfx942}, {"3.6.0", kGfx1100}, {"3.14.0", kGfx942}};
  for (auto [release, chip] : setups) {
    SCOPED_TRACE(release.str());
    IreeModule module(release, chip, program);
    checkProduct(module);
    checkPart(module);
  }
}

class HipCalls : public ::testing::Test {
protected:
  void SetUp() override {
    setenv(diagnosisFileVariable, listener.path().c_str(), 1);
  }
  void TearDown() override { unsetenv(diagnosisFileVariable); }

  template <typename... Arguments>
  hipError_t attempt(const char *name, Arguments... arguments) {
    return reinterpret_cast<hipError_t (*)(Arguments...)>(dlsym(library, name))(
        arguments...);
  }
  template <typename... Arguments>
  void call(const char *name, Arguments... arguments) {
    EXPECT_EQ(attempt(name, arguments...), hipSuccess) << name;
  }
  uint8_t *onDevice(void *host) {
    uint8_t *device = nullptr;
    call("hipHostGetDevicePointer", &device, host, 0U);
    return device;
  }

  void *library = dlopen(findEmulator(kGfx942).library.c_str(), RTLD_LAZY);
  EmulatorListener listener;
};

TEST_F(HipCalls, CopyAndFillKeepTrackOfWhatWasWritten) {
  uint8_t *first = nullptr, *second = nullptr, *host = nullptr;
  call("hipMalloc", &first, size_t{8});
  call("hipMalloc", &second, size_t{8});
  call("hipHostMalloc", &host, size_t{8}, 0U);
  call("hipMemsetD16Async", first, uint16_t{0x0201}, size_t{3}, nullptr);
  call("hipMemcpy", second, first, size_t{8}, hipMemcpyDeviceToDevice);
  EXPECT_THAT(llvm::cantFail(listener.take()), IsEmpty());
  call("hipMemcpy", onDevice(host), second, size_t{8}, hipMemcpyDeviceToDevice);
  StringRef result = llvm::toStringRef(llvm::ArrayRef(host, 8));
  EXPECT_EQ(result.take_front(6), "\1\2\1\2\1\2");
  EXPECT_THAT(llvm::cantFail(listener.uninitialisedIn({result})),
              ElementsAre(ElementsAre(FieldsAre(6, 8, ::testing::_))));

  EXPECT_EQ(attempt("hipMemsetD32Async", first, 0, size_t{3}, nullptr),
            hipErrorIllegalAddress);
  call("hipHostFree", host);
  EXPECT_EQ(attempt("hipHostUnregister", host), hipErrorInvalidValue);
  call("hipFree", first);
  call("hipFree", second);
}

TEST_F(HipCalls, KernelsReachRegisteredMemoryFromAnyThread) {
  for (Chip chip : kAllChips) {
    std::string image = llvm::cantFail(compileKernels(kernelModule(R"(
      %value = load i32, ptr %in
      %sum = add i32 %value, %tid
      store i32 %sum, ptr %mine)"),
                                                      chip, 2));
    std::vector<int32_t> host = {40, 0, 0};
    hipCtx_t context = nullptr;
    call("hipDevicePrimaryCtxRetain", &context, findEmulator(chip).ordinal);
    call("hipHostRegister", host.data(), size_t{12}, 0U);
    std::thread([&] {
      hipModule_t module = nullptr;
      hipFunction_t kernel = nullptr;
      uint8_t *in = onDevice(&host[0]), *out = onDevice(&host[1]);
      void *arguments[] = {static_cast<void *>(&in), static_cast<void *>(&out)};
      call("hipCtxPushCurrent", context);
      ASSERT_EQ(attempt("hipModuleLoadData", &module, image.data()),
                hipSuccess);
      call("hipModuleGetFunction", &kernel, module, "k");
      call("hipModuleLaunchKernel", kernel, 1U, 1U, 1U, 2U, 1U, 1U, 0U, nullptr,
           arguments, nullptr);
      call("hipModuleUnload", module);
      call("hipCtxPopCurrent", nullptr);
      EXPECT_EQ(attempt("hipCtxPopCurrent", nullptr), hipErrorInvalidContext);
    }).join();
    call("hipHostUnregister", host.data());
    EXPECT_THAT(host, ElementsAre(40, 40, 41));
  }
}

TEST_F(HipCalls, AreUnsupportedByName) {
  hipGraph_t graph = nullptr;
  EXPECT_EQ(attempt("hipGraphCreate", &graph, 0U), hipErrorNotSupported);
  VerdictError failure = takeVerdict(listener.failure());
  EXPECT_EQ(failure.verdict, Verdict::Unsupported);
  EXPECT_THAT(failure.text, HasSubstr("hipGraphCreate"));
}

} // namespace
} // namespace shapefuzz::trial
