#include "device/sampled_launch.h"

#include "core/verdict.h"
#include "device/emulator/dispatch.h"
#include "device/hip_environment.h"

namespace shapefuzz {

using namespace emulator;
using llvm::ArrayRef;

static llvm::Expected<std::vector<StoredBytes>>
run(const KernelLaunch &launch, ArrayRef<PatternedBuffer> buffers,
    ArrayRef<std::array<uint32_t, 3>> workgroups) {
  GlobalMemory memory;
  llvm::Expected<CodeObject> object =
      CodeObject::parse(launch.codeObject.data());
  auto module =
      object ? Module::load(std::move(*object), memory) : object.takeError();
  if (!module)
    return module.takeError();
  auto kernel = (*module)->object.kernels.find(launch.kernel);
  if (kernel == (*module)->object.kernels.end())
    return makeError(Verdict::Unsupported,
                     "the code object has no kernel " + launch.kernel);

  std::vector<uint64_t> addresses;
  std::vector<llvm::SmallVector<uint8_t, 8>> values;
  for (const PatternedBuffer &buffer : buffers) {
    std::vector<Region::Stretch> stretches;
    stretches.reserve(buffer.stretches.size());
    for (const auto &[start, bytes, pattern] : buffer.stretches)
      stretches.push_back({start, bytes, pattern});
    if (llvm::Error error = memory.allocateSparse(buffer.bytes, stretches)
                                .moveInto(addresses.emplace_back()))
      return error;
    llvm::append_range(values.emplace_back(),
                       std::bit_cast<std::array<uint8_t, 8>>(addresses.back()));
  }
  llvm::append_range(values, launch.arguments);
  Dispatch dispatch{launch.blocks, launch.threads, launch.dynamicSharedBytes,
                    std::vector<uint8_t>(kernel->second.argumentBytes),
                    workgroups};
  ArrayRef rest = values;
  for (const KernelArgument &argument : kernel->second.arguments) {
    if (argument.isHidden())
      continue;
    if (rest.empty() || rest.front().size() != argument.size)
      return makeError(Verdict::Unsupported,
                       launch.kernel +
                           " takes other arguments than its call has");
    llvm::copy(rest.consume_front(), &dispatch.arguments[argument.offset]);
  }
  if (llvm::Error error = runKernel(memory, **module, kernel->second, dispatch))
    return error;

  std::vector<StoredBytes> stored;
  for (uint64_t address : addresses) {
    StoredBytes &bytes = stored.emplace_back();
    for (auto [offset, byte] : memory.find(address)->writtenBytes())
      bytes.emplace_hint(bytes.end(), offset,
                         byte.origin == Origin::Initialised
                             ? std::optional<uint8_t>(byte.bits)
                             : std::nullopt);
  }
  return stored;
}

llvm::Expected<std::vector<StoredBytes>>
launchSample(const KernelLaunch &launch, ArrayRef<PatternedBuffer> buffers,
             ArrayRef<std::array<uint32_t, 3>> workgroups) {
  auto stored = run(launch, buffers, workgroups);
  if (stored)
    return stored;
  return llvm::handleErrors(stored.takeError(), [](const Failure &failure) {
    return toError(failure.diagnosis);
  });
}

} // namespace shapefuzz
