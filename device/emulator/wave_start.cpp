#include "device/emulator/wave_start.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::emulator {
namespace {

namespace hsa = llvm::amdhsa;

constexpr uint64_t scratchCapacity = 256 << 10;
/// For each lane of a kernel whose stack has no known size.
constexpr uint64_t dynamicStackBytes = 16 << 10;

/// FLOAT_ROUND_MODE and FLOAT_DENORM_MODE, which MODE starts as.
uint32_t initialMode(const Kernel &kernel) {
  return kernel.descriptor.compute_pgm_rsrc1 >>
             hsa::COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT &
         0xff;
}

uint64_t hiddenArgument(llvm::StringRef kind, const Dispatch &dispatch) {
  unsigned axis = kind.ends_with("_z") ? 2 : kind.ends_with("_y");
  auto isUsed = [&](unsigned i) {
    return dispatch.blocks[i] > 1 || dispatch.threads[i] > 1;
  };
  return llvm::StringSwitch<uint64_t>(kind)
      .StartsWith("hidden_block_count_", dispatch.blocks[axis])
      .StartsWith("hidden_group_size_", dispatch.threads[axis])
      .Case("hidden_grid_dims", isUsed(2) ? 3 : 1 + isUsed(1))
      .Case("hidden_dynamic_lds_size", dispatch.dynamicSharedBytes)
      .Case("hidden_shared_base", sharedAperture >> 32)
      .Case("hidden_private_base", privateAperture >> 32)
      .Default(0);
}

/// What a kernel may read about its launch, at these offsets in one allocation.
struct LaunchData {
  /// An hsa_kernel_dispatch_packet_t.
  static constexpr size_t packet = 0;
  /// An hsa_queue_t, all zeros.
  static constexpr size_t queue = 64;
  static constexpr size_t arguments = 512;

  static std::vector<uint8_t> build(const Kernel &kernel,
                                    const Dispatch &dispatch) {
    // Wide scalar loads run past the last argument.
    std::vector<uint8_t> bytes(arguments + kernel.argumentBytes +
                               Region::slack);
    auto put = [&](size_t offset, uint64_t value, size_t size) {
      std::memcpy(&bytes[offset], &value, std::min(size, sizeof(value)));
    };
    for (unsigned axis = 0; axis < 3; ++axis) {
      put(packet + 4 + 2 * axis, dispatch.threads[axis], 2);
      put(packet + 12 + 4 * axis,
          dispatch.blocks[axis] * dispatch.threads[axis], 4);
    }
    put(packet + 24, scratchBytes(kernel), 4);
    put(packet + 28, sharedBytes(kernel, dispatch), 4);
    llvm::copy(
        llvm::ArrayRef(dispatch.arguments).take_front(kernel.argumentBytes),
        &bytes[arguments]);
    for (const KernelArgument &argument : kernel.arguments)
      if (argument.isHidden())
        put(arguments + argument.offset,
            hiddenArgument(argument.kind, dispatch), argument.size);
    return bytes;
  }
};

/// A kernel that preloads arguments starts with this many bytes for firmware
/// that cannot, which older LLVMs fill with a trap.
constexpr uint64_t preloadHeaderBytes = 256;

/// In dwords.
unsigned preloadLength(const Kernel &kernel) {
  return AMDHSA_BITS_GET(kernel.descriptor.kernarg_preload,
                         hsa::KERNARG_PRELOAD_SPEC_LENGTH);
}

void setScalars(Wave &wave, const GlobalMemory::Owned &data) {
  Registers &registers = wave.registers;
  const Workgroup &workgroup = wave.workgroup;
  uint64_t launchData = data.address();
  const hsa::kernel_descriptor_t &descriptor =
      workgroup.launch.kernel.descriptor;
  unsigned next = 0;
  auto pass = [&](uint32_t property, unsigned dwords, uint64_t value) {
    if (!(descriptor.kernel_code_properties & property))
      return;
    registers.setPair(next, value);
    next += dwords;
  };
  if (descriptor.kernel_code_properties &
      hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER)
    for (uint32_t dword : scratchDescriptor)
      registers.scalars[next++] = dword;
  pass(hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, 2,
       launchData + LaunchData::packet);
  pass(hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, 2,
       launchData + LaunchData::queue);
  pass(hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, 2,
       launchData + LaunchData::arguments);
  pass(hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, 2, 0);
  pass(hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, 2, 0);
  pass(hsa::KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE, 1,
       scratchBytes(workgroup.launch.kernel));
  uint64_t from = LaunchData::arguments +
                  4 * AMDHSA_BITS_GET(descriptor.kernarg_preload,
                                      hsa::KERNARG_PRELOAD_SPEC_OFFSET);
  for (unsigned i = 0;
       i < preloadLength(workgroup.launch.kernel) && data->holds(from, 4);
       ++i, from += 4)
    registers.scalars[next++] = data->read<4>(from).bits;

  if (architectureOf(registers.chip) == Architecture::Rdna4) {
    uint32_t *temporaries = &registers.scalars[Registers::firstTemporary];
    temporaries[7] = workgroup.id[1] | workgroup.id[2] << 16;
    temporaries[8] = wave.index << 25;
    temporaries[9] = workgroup.id[0];
    return;
  }
  uint32_t resources = descriptor.compute_pgm_rsrc2;
  next = AMDHSA_BITS_GET(resources,
                         hsa::COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  for (unsigned axis = 0; axis < 3; ++axis)
    if (resources & hsa::COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X << axis)
      registers.scalars[next++] = workgroup.id[axis];
  // The wave's offset in scratch.
  if (architectureOf(registers.chip) == Architecture::Cdna2)
    registers.scalars[next +
                      AMDHSA_BITS_GET(
                          resources,
                          hsa::COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO)] =
        0;
}

} // namespace

uint64_t threadCount(const Dispatch &dispatch) {
  auto [x, y, z] = dispatch.threads;
  return llvm::SaturatingMultiply<uint64_t>(uint64_t{x} * y, z);
}

uint64_t sharedBytes(const Kernel &kernel, const Dispatch &dispatch) {
  return uint64_t{kernel.descriptor.group_segment_fixed_size} +
         dispatch.dynamicSharedBytes;
}

uint64_t scratchBytes(const Kernel &kernel) {
  bool isDynamic = kernel.descriptor.kernel_code_properties &
                   hsa::KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK;
  return kernel.descriptor.private_segment_fixed_size +
         (isDynamic ? dynamicStackBytes : 0);
}

llvm::Error checkDispatch(Chip chip, const Kernel &kernel,
                          const Dispatch &dispatch) {
  auto refuse = [&](DiagnosisKind kind, const llvm::Twine &cause) {
    return failure(kind, "cannot launch " + kernel.name + ": " + cause);
  };
  uint64_t threads = threadCount(dispatch);
  if (threads == 0 || llvm::is_contained(dispatch.blocks, 0U))
    return refuse(DiagnosisKind::InvalidRequest, "the grid is empty");
  if (threads > kernel.maxThreads)
    return refuse(DiagnosisKind::InvalidRequest,
                  llvm::formatv("{0} threads in a workgroup, and it takes {1}",
                                threads, kernel.maxThreads));
  if (sharedBytes(kernel, dispatch) > sharedCapacity(chip))
    return refuse(DiagnosisKind::InvalidRequest,
                  llvm::formatv("{0} bytes of LDS, and there are {1}",
                                sharedBytes(kernel, dispatch),
                                sharedCapacity(chip)));
  if (scratchBytes(kernel) > scratchCapacity)
    return refuse(DiagnosisKind::InvalidRequest, "it needs too much scratch");
  if (isCdna(chip) && kernel.waveSize() != waveSize(chip))
    return refuse(DiagnosisKind::InvalidRequest,
                  toString(chip) + " has only waves of " +
                      llvm::Twine(waveSize(chip)));
  if (initialMode(kernel) & Registers::roundingModes)
    return refuse(DiagnosisKind::Unsupported,
                  "the emulator only rounds to nearest");
  return llvm::Error::success();
}

std::vector<uint8_t> launchDataOf(const Kernel &kernel,
                                  const Dispatch &dispatch) {
  return LaunchData::build(kernel, dispatch);
}

void startWave(Wave &wave, const Dispatch &dispatch,
               const GlobalMemory::Owned &launchData) {
  const Workgroup &workgroup = wave.workgroup;
  Registers &registers = wave.registers;
  wave.restart();
  registers.chip = workgroup.launch.module.object.chip;
  registers.waveSize = workgroup.launch.kernel.waveSize();
  registers.pc =
      workgroup.launch.module.address() + workgroup.launch.kernel.entry +
      (preloadLength(workgroup.launch.kernel) ? preloadHeaderBytes : 0);
  registers.mode = initialMode(workgroup.launch.kernel);
  registers.indexedOperands = 0;
  setScalars(wave, launchData);

  // Work-item ids share v0, ten bits each, as far as the kernel asks for them.
  unsigned axes =
      1 + AMDHSA_BITS_GET(workgroup.launch.kernel.descriptor.compute_pgm_rsrc2,
                          hsa::COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID);
  auto [width, height, depth] = dispatch.threads;
  unsigned first = wave.index * registers.waveSize;
  unsigned lanes = std::min(registers.waveSize, width * height * depth - first);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    unsigned thread = first + lane;
    uint32_t ids = thread % width | thread / width % height << 10 |
                   thread / width / height << 20;
    registers.vectors[0][lane] =
        ids & llvm::maskTrailingOnes<uint64_t>(10 * axes);
  }
  registers.setMask(Registers::exec, llvm::maskTrailingOnes<LaneMask>(lanes));
}

} // namespace shapefuzz::emulator
