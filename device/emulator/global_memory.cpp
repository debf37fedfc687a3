#include "device/emulator/global_memory.h"

#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::emulator {

static constexpr uint64_t largestAllocation = uint64_t{1} << 28;
/// Buffer descriptors hold addresses of 48 bits.
static constexpr uint64_t windowCount = (uint64_t{1} << 12) - 1;
static constexpr size_t originCount =
    (1 << 16) - static_cast<size_t>(Origin::FirstRead);

static uint64_t offsetOf(uint64_t address) {
  return address - GlobalMemory::baseOf(address);
}

llvm::Expected<uint64_t> GlobalMemory::allocate(uint64_t bytes) {
  return place(
      {bytes <= largestAllocation ? Region::create(bytes) : nullptr, bytes});
}

llvm::Expected<uint64_t>
GlobalMemory::allocateSparse(uint64_t bytes,
                             std::vector<Region::Stretch> stretches) {
  bool fits = bytes < uint64_t{1} << (windowBits - 1);
  return place(
      {fits ? Region::createSparse(bytes, std::move(stretches)) : nullptr,
       bytes});
}

llvm::Error GlobalMemory::map(llvm::MutableArrayRef<uint8_t> hostBytes) {
  return place({.size = hostBytes.size(), .hostBytes = hostBytes.data()})
      .takeError();
}

std::optional<uint64_t> GlobalMemory::findMapped(const void *hostByte) const {
  for (const auto &[base, allocation] : allocations) {
    uint64_t offset = std::bit_cast<uint64_t>(hostByte) -
                      std::bit_cast<uint64_t>(allocation.hostBytes);
    if (allocation.hostBytes && (offset == 0 || offset < allocation.size))
      return base + offset;
  }
  return std::nullopt;
}

llvm::Expected<uint64_t> GlobalMemory::place(Allocation allocation) {
  if ((!allocation.region &&
       (!allocation.hostBytes || allocation.size > largestAllocation)) ||
      allocations.size() == windowCount)
    return failure(DiagnosisKind::Unsupported,
                   "the emulator cannot allocate " +
                       llvm::Twine(allocation.size) + " bytes");
  // Windows are used in turn, so that a stale address stays a fault for long.
  uint64_t base = 0;
  do
    base = baseOf((nextWindow++ % windowCount + 1) << windowBits);
  while (allocations.contains(base));
  allocations[base] = std::move(allocation);
  return base;
}

llvm::Expected<GlobalMemory::Owned>
GlobalMemory::hold(llvm::ArrayRef<uint8_t> bytes, uint64_t readOnlyPrefix) {
  llvm::Expected<uint64_t> address = allocate(bytes.size());
  if (!address)
    return address.takeError();
  Owned region(find(*address), Release{this, *address});
  region->upload(0, bytes.data(), bytes.size());
  region->readOnlyPrefix = readOnlyPrefix;
  return region;
}

bool GlobalMemory::release(uint64_t address) {
  return allocations.erase(address);
}

Region *GlobalMemory::find(uint64_t base) {
  auto entry = allocations.find(base);
  if (entry == allocations.end())
    return nullptr;
  auto &[region, size, hostBytes] = entry->second;
  if (!region)
    region = Region::create(size, hostBytes);
  return region.get();
}

std::string GlobalMemory::describeMiss(uint64_t address) const {
  auto entry = allocations.find(baseOf(address));
  if (entry == allocations.end())
    return "outside every allocation";
  return llvm::formatv("at offset {0} of an allocation of {1} bytes",
                       static_cast<int64_t>(offsetOf(address)),
                       entry->second.size);
}

llvm::Expected<const GlobalMemory::Allocation &>
GlobalMemory::findRange(uint64_t address, uint64_t bytes) const {
  auto entry = allocations.find(baseOf(address));
  if (entry != allocations.end() &&
      llvm::SaturatingAdd(offsetOf(address), bytes) <= entry->second.size)
    return entry->second;
  return llvm::make_error<Failure>(Diagnosis{
      .kind = DiagnosisKind::MemoryFault,
      .message =
          llvm::formatv("the host copies {0} bytes at address {1:x}, {2}",
                        bytes, address, describeMiss(address)),
      .address = address});
}

llvm::Error GlobalMemory::upload(uint64_t to, llvm::ArrayRef<uint8_t> bytes) {
  return fill(to, bytes, 1);
}

llvm::Error GlobalMemory::fill(uint64_t to, llvm::ArrayRef<uint8_t> pattern,
                               uint64_t count) {
  uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(pattern.size(), count);
  auto target = findRange(to, bytes);
  if (!target)
    return target.takeError();
  for (uint64_t at = offsetOf(to); at < offsetOf(to) + bytes;
       at += pattern.size())
    if (target->hostBytes)
      llvm::copy(pattern, target->hostBytes + at);
    else
      target->region->upload(at, pattern.data(), pattern.size());
  return llvm::Error::success();
}

llvm::Expected<std::vector<Diagnosis>>
GlobalMemory::download(uint64_t from,
                       llvm::MutableArrayRef<uint8_t> bytes) const {
  auto source = findRange(from, bytes.size());
  if (!source)
    return source.takeError();
  std::vector<Diagnosis> stretches;
  if (source->hostBytes) {
    std::memmove(bytes.data(), source->hostBytes + offsetOf(from),
                 bytes.size());
    return stretches;
  }
  Origin previous = Origin::Initialised;
  for (uint64_t i = 0; i < bytes.size(); ++i) {
    Word word = source->region->read<1>(offsetOf(from) + i);
    bytes[i] = word.bits;
    if (word.origin != Origin::Initialised) {
      if (word.origin != previous)
        stretches.push_back({.kind = DiagnosisKind::UninitialisedDownload,
                             .message = describe(word.origin),
                             .address = from + i,
                             .download = DownloadPart{.begin = i}});
      stretches.back().bytes = i + 1 - stretches.back().download->begin;
    }
    previous = word.origin;
  }
  uint64_t hash = stretches.empty() ? 0 : hashDownload(bytes);
  for (Diagnosis &stretch : stretches)
    stretch.download->hash = hash;
  return stretches;
}

llvm::Expected<std::vector<Diagnosis>>
GlobalMemory::copy(uint64_t to, uint64_t from, uint64_t bytes) {
  auto target = findRange(to, bytes);
  if (!target)
    return target.takeError();
  if (target->hostBytes)
    return download(from, {target->hostBytes + offsetOf(to), bytes});
  auto source = findRange(from, bytes);
  if (!source)
    return source.takeError();
  if (source->hostBytes)
    target->region->upload(offsetOf(to), source->hostBytes + offsetOf(from),
                           bytes);
  else
    for (uint64_t i = 0; i < bytes; ++i)
      target->region->write<1>(offsetOf(to) + i,
                               source->region->read<1>(offsetOf(from) + i));
  return std::vector<Diagnosis>();
}

Origin GlobalMemory::addOrigin(std::string description) {
  // The oldest description gives way; bytes that name it are long gone.
  size_t index = nextOrigin++ % originCount;
  origins.resize(std::max(origins.size(), index + 1));
  origins[index] = std::move(description);
  return static_cast<Origin>(index + static_cast<size_t>(Origin::FirstRead));
}

std::string GlobalMemory::describe(Origin origin) const {
  if (origin < Origin::FirstRead)
    return "nothing wrote these bytes";
  return origins[static_cast<size_t>(origin) -
                 static_cast<size_t>(Origin::FirstRead)];
}

void GlobalMemory::beginLaunch() {
  // A launch ends before it has used half of all stamps.
  Stamp next = clock.phaseEnd + 1;
  if (next >> 31) {
    for (auto &[base, allocation] : allocations)
      if (allocation.region)
        allocation.region->forgetAccesses();
    next = 1;
  }
  clock = {next, next, next, next, next};
}

} // namespace shapefuzz::emulator
