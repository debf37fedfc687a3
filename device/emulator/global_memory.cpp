#include "device/emulator/global_memory.h"

#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::emulator {

static constexpr uint64_t largestAllocation = uint64_t{1} << 28;
/// Buffer descriptors hold addresses of 48 bits.
static constexpr uint64_t windowCount = (uint64_t{1} << 14) - 1;
static constexpr size_t originCount =
    (1 << 16) - static_cast<size_t>(Origin::FirstRead);

llvm::Expected<uint64_t> GlobalMemory::allocate(uint64_t bytes) {
  std::unique_ptr<Region> region;
  if (bytes <= largestAllocation && allocations.size() < windowCount)
    region = Region::create(bytes);
  if (!region)
    return failure(DiagnosisKind::Unsupported, "the emulator cannot allocate " +
                                                   llvm::Twine(bytes) +
                                                   " bytes");
  // Windows are used in turn, so that a stale address stays a fault for long.
  uint64_t base = 0;
  do
    base = baseOf((nextWindow++ % windowCount + 1) << windowBits);
  while (allocations.contains(base));
  allocations[base] = std::move(region);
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

Region *GlobalMemory::find(uint64_t base) const {
  auto entry = allocations.find(base);
  return entry == allocations.end() ? nullptr : entry->second.get();
}

std::string GlobalMemory::describeMiss(uint64_t address) const {
  const Region *region = find(baseOf(address));
  if (!region)
    return "outside every allocation";
  return llvm::formatv("at offset {0} of an allocation of {1} bytes",
                       static_cast<int64_t>(address - baseOf(address)),
                       region->size());
}

llvm::Expected<Region &> GlobalMemory::findRange(uint64_t address,
                                                 uint64_t bytes) const {
  Region *region = find(baseOf(address));
  if (region && region->holds(address - baseOf(address), bytes))
    return *region;
  return llvm::make_error<Failure>(Diagnosis{
      .kind = DiagnosisKind::MemoryFault,
      .message =
          llvm::formatv("the host copies {0} bytes at address {1:x}, {2}",
                        bytes, address, describeMiss(address)),
      .address = address});
}

llvm::Error GlobalMemory::upload(uint64_t to, llvm::ArrayRef<uint8_t> bytes) {
  llvm::Expected<Region &> region = findRange(to, bytes.size());
  if (!region)
    return region.takeError();
  region->upload(to - baseOf(to), bytes.data(), bytes.size());
  return llvm::Error::success();
}

llvm::Expected<std::vector<Diagnosis>>
GlobalMemory::download(uint64_t from,
                       llvm::MutableArrayRef<uint8_t> bytes) const {
  llvm::Expected<Region &> region = findRange(from, bytes.size());
  if (!region)
    return region.takeError();
  std::vector<Diagnosis> stretches;
  Origin previous = Origin::Initialised;
  for (uint64_t i = 0; i < bytes.size(); ++i) {
    Word word = region->read<1>(from - baseOf(from) + i);
    bytes[i] = word.bits;
    if (word.origin != Origin::Initialised) {
      if (word.origin != previous)
        stretches.push_back({.kind = DiagnosisKind::UninitialisedDownload,
                             .message = describe(word.origin),
                             .address = from + i,
                             .bytes = 0});
      ++*stretches.back().bytes;
    }
    previous = word.origin;
  }
  return stretches;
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
  if (clock.now >> 31) {
    for (auto &[base, region] : allocations)
      region->forgetAccesses();
    clock.now = 0;
  }
  clock.launch = clock.now + 1;
}

} // namespace shapefuzz::emulator
