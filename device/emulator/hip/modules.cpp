// Loading code objects and launching their kernels.

#include "device/bindings.h"
#include "device/emulator/dispatch.h"
#include "device/emulator/hip/runtime.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace shapefuzz;
using namespace shapefuzz::emulator;

// HIP's header names these two, and leaves them to the runtime to define.
// NOLINTBEGIN(readability-identifier-naming)
struct ihipModuleSymbol_t {
  Module &module;
  const Kernel &kernel;
};
struct ihipModule_t {
  std::unique_ptr<Module> module;
  llvm::StringMap<ihipModuleSymbol_t> functions;
};
// NOLINTEND(readability-identifier-naming)

namespace {

/// HIP takes a pointer to each argument, or all of them in one buffer.
llvm::Expected<std::vector<uint8_t>>
gatherArguments(const Kernel &kernel, void **each, void **extra) {
  std::vector<uint8_t> bytes;
  for (const KernelArgument &argument : kernel.arguments) {
    if (argument.isHidden())
      continue;
    bytes.resize(
        std::max<size_t>(bytes.size(), argument.offset + argument.size));
    if (each)
      std::copy_n(static_cast<uint8_t *>(*each++), argument.size,
                  bytes.begin() + argument.offset);
  }
  if (each)
    return bytes;

  const uint8_t *buffer = nullptr;
  size_t size = 0;
  for (; extra && *extra != HIP_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == HIP_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<uint8_t *>(extra[1]);
    else if (*extra == HIP_LAUNCH_PARAM_BUFFER_SIZE)
      size = *static_cast<size_t *>(extra[1]);
  }
  // A caller may pad the buffer as a struct would be.
  if (size < bytes.size() || size > llvm::alignTo(bytes.size(), 8))
    return invalid(llvm::formatv("{0} takes {1} bytes of arguments, not {2}",
                                 kernel.name, bytes.size(), size));
  std::copy_n(buffer, bytes.size(), bytes.begin());
  return bytes;
}

/// See bindingsFileVariable.
llvm::Expected<std::vector<Interval>>
findBindings(const Kernel &kernel, llvm::ArrayRef<uint8_t> arguments) {
  std::vector<Interval> bindings;
  const char *path = std::getenv(bindingsFileVariable);
  if (!path)
    return bindings;
  auto file =
      llvm::errorOrToExpected(llvm::MemoryBuffer::getFileAsStream(path));
  auto calls = file ? parseBindings((*file)->getBuffer()) : file.takeError();
  if (!calls)
    return invalid(llvm::Twine(bindingsFileVariable) + ": " +
                   llvm::toString(calls.takeError()));
  std::vector<uint64_t> pointers, constants;
  for (const KernelArgument &argument : kernel.arguments)
    if (!argument.isHidden() && argument.size <= sizeof(uint64_t))
      std::memcpy(&(argument.size == 4 ? constants : pointers).emplace_back(),
                  &arguments[argument.offset], argument.size);
  for (const KernelBindings &call : *calls) {
    if (call.kernel != kernel.name || call.constants != constants)
      continue;
    for (auto [argument, start, bytes] : call.ranges)
      if (argument < pointers.size())
        bindings.push_back(
            {pointers[argument] + start, pointers[argument] + start + bytes});
    break;
  }
  return bindings;
}

} // namespace

hipError_t hipModuleLoadData(hipModule_t *handle, const void *image) {
  return guarded(hipErrorInvalidImage, [&]() -> llvm::Error {
    llvm::Expected<CodeObject> object = CodeObject::parse(image);
    if (!object)
      return object.takeError();
    if (object->chip != currentChip())
      return invalid("the code object is for " + toString(object->chip) +
                     ", and the device is a " + toString(currentChip()));
    auto module = Module::load(std::move(*object), memory());
    if (!module)
      return module.takeError();
    *handle = new ihipModule_t{std::move(*module)};
    return llvm::Error::success();
  });
}

hipError_t hipModuleLoadDataEx(hipModule_t *handle, const void *image,
                               unsigned /*optionCount*/, hipJitOption *,
                               void **) {
  return hipModuleLoadData(handle, image);
}

hipError_t hipModuleUnload(hipModule_t handle) {
  return guarded(hipErrorInvalidValue, [&] {
    delete handle;
    return llvm::Error::success();
  });
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t handle,
                                const char *name) {
  return guarded(hipErrorNotFound, [&]() -> llvm::Error {
    Module &module = *handle->module;
    auto kernel = module.object.kernels.find(name);
    if (kernel == module.object.kernels.end())
      return invalid(llvm::Twine("the code object has no kernel ") + name);
    *function =
        &handle->functions
             .try_emplace(name, ihipModuleSymbol_t{module, kernel->second})
             .first->second;
    return llvm::Error::success();
  });
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute,
                               hipFunction_t function) {
  if (attribute != HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
    return refuse("function attribute " + llvm::Twine(attribute));
  *value =
      static_cast<int>(function->kernel.descriptor.group_segment_fixed_size);
  return hipSuccess;
}

/// The attributes that can be set are hints, on AMD's GPUs too.
hipError_t hipFuncSetAttribute(const void *, hipFuncAttribute, int) {
  return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned blocksX,
                                 unsigned blocksY, unsigned blocksZ,
                                 unsigned threadsX, unsigned threadsY,
                                 unsigned threadsZ, unsigned sharedBytes,
                                 hipStream_t /*stream*/, void **kernelParams,
                                 void **extra) {
  return guarded(hipErrorInvalidValue, [&]() -> llvm::Error {
    auto arguments = gatherArguments(function->kernel, kernelParams, extra);
    if (!arguments)
      return arguments.takeError();
    auto bindings = findBindings(function->kernel, *arguments);
    if (!bindings)
      return bindings.takeError();
    return runKernel(memory(), function->module, function->kernel,
                     {{blocksX, blocksY, blocksZ},
                      {threadsX, threadsY, threadsZ},
                      sharedBytes,
                      std::move(*arguments),
                      {},
                      std::move(*bindings)});
  });
}
