#include "targets/iree/kernels/large_launch.h"

#include "core/time_sheet.h"
#include "device/sampled_launch.h"
#include "process/watchdog.h"
#include "llvm/Object/ELF.h"

namespace shapefuzz::iree {

using llvm::ArrayRef;
using llvm::StringRef;

namespace {

/// A module holds its code objects as they are. Each ends with its section
/// table.
std::string findCodeObject(StringRef module, const std::string &kernel) {
  for (size_t at = module.find(llvm::ELF::ElfMagic); at != StringRef::npos;
       at = module.find(llvm::ELF::ElfMagic, at + 1)) {
    llvm::ELF::Elf64_Ehdr header = {};
    std::memcpy(&header, module.data() + at,
                std::min(sizeof header, module.size() - at));
    uint64_t size =
        header.e_shoff + uint64_t{header.e_shnum} * header.e_shentsize;
    if (StringRef object = module.substr(at, size);
        header.e_machine == llvm::ELF::EM_AMDGPU && object.size() == size &&
        object.contains(kernel + ".kd"))
      return object.str();
  }
  return "";
}

std::array<uint32_t, 3> narrow(const Extent &extent) {
  std::array<uint32_t, 3> sizes = {};
  llvm::copy(extent, sizes.begin());
  return sizes;
}

/// An element of which only some bytes were stored counts as uninitialised.
StoredElements decode(const StoredBytes &bytes,
                      const KernelArgument &argument) {
  ElementType type = argument.element();
  StoredElements stored{.values = {{type}}};
  int64_t perByte = std::max<int64_t>(8 / type.packedWidth(), 1);
  for (auto next = bytes.lower_bound(argument.start);
       next != bytes.end() &&
       std::cmp_less(next->first, argument.start + argument.bytes());) {
    int64_t unit =
        (static_cast<int64_t>(next->first) - argument.start) / type.byteSize();
    uint64_t first = argument.start + unit * type.byteSize();
    std::array<char, 8> contents = {};
    unsigned known = 0;
    for (; next != bytes.end() && next->first < first + type.byteSize();
         ++next) {
      contents[next->first - first] =
          static_cast<char>(next->second.value_or(0));
      known += next->second.has_value();
    }
    if (uint64_t begin = stored.positions.size() * type.packedWidth() / 8;
        known < type.byteSize())
      stored.values.uninitialised.push_back(
          {begin, begin + type.byteSize(), "a workgroup stored it"});
    for (int64_t part = 0;
         part < perByte && unit * perByte + part < argument.count; ++part) {
      stored.positions.push_back(unit * perByte + part);
      stored.values.tensor.elements.push_back(
          loadPacked(contents.data(), part, type));
    }
  }
  stored.values.tensor.shape = {std::ssize(stored.positions)};
  return stored;
}

} // namespace

void addLaunch(LargeCall &call, std::shared_ptr<const std::string> module,
               const KernelInterface &interface, ArrayRef<int64_t> lengths) {
  call.launch = [module = std::move(module), interface,
                 lengths = Shape(lengths), blocks = narrow(call.workgroups),
                 threads = narrow(call.threads)](const Inputs &inputs,
                                                 ArrayRef<Extent> workgroups)
      -> llvm::Expected<std::vector<StoredElements>> {
    Timed timed(Work::Device);
    std::string code = findCodeObject(*module, interface.function);
    if (code.empty())
      return unsupported("the module has no code object with " +
                         interface.function);
    KernelLaunch launch{code, interface.function, blocks, threads};
    for (int64_t constant : interface.constants)
      llvm::append_range(launch.arguments.emplace_back(),
                         std::bit_cast<std::array<uint8_t, 4>>(
                             static_cast<uint32_t>(constant)));
    std::vector<PatternedBuffer> buffers;
    for (uint64_t length : lengths)
      buffers.push_back({length});
    for (auto [argument, input] : llvm::zip(interface.arguments, inputs)) {
      if (argument.binding >= buffers.size())
        return unsupported("a binding is missing");
      // Eight periods end on a byte, whatever the width.
      Tensor periods{input.type};
      for (int copy = 0; copy < 8; ++copy)
        llvm::append_range(periods.elements, input.elements);
      buffers[argument.binding].stretches.push_back(
          {static_cast<uint64_t>(argument.start),
           static_cast<uint64_t>(argument.bytes()), packElements(periods)});
    }
    enterPhase(Phase::Emulating);
    auto bytes =
        launchSample(launch, buffers, llvm::map_to_vector(workgroups, narrow));
    enterPhase(Phase::Interpreting);
    if (!bytes)
      return bytes.takeError();
    std::vector<StoredElements> stored;
    stored.reserve(interface.arguments.size());
    for (const KernelArgument &argument : interface.arguments)
      stored.push_back(decode((*bytes)[argument.binding], argument));
    return stored;
  };
}

} // namespace shapefuzz::iree
