#include "oracle/interpreter/device_memory.h"

#include <cstring>

namespace shapefuzz::interpreter {

static_assert(std::endian::native == std::endian::little,
              "elements are copied as the device lays them out");

static llvm::Error upload(const Buffer &buffer) {
  size_t width = buffer.type.byteSize();
  llvm::ArrayRef<Scalar> elements = buffer.elements;
  std::vector<uint8_t> bytes;
  for (size_t begin = 0; begin < elements.size(); ++begin) {
    llvm::ArrayRef<Scalar> run =
        elements.drop_front(begin).take_while(std::mem_fn(&Scalar::hasValue));
    if (run.empty())
      continue;
    bytes.resize(run.size() * width);
    for (auto [i, element] : llvm::enumerate(run)) {
      uint64_t bits = element.encode(buffer.type);
      std::memcpy(&bytes[i * width], &bits, width);
    }
    if (llvm::Error error = buffer.device->launcher.upload(
            buffer.device->address + begin * width, bytes))
      return error;
    begin += run.size();
  }
  return llvm::Error::success();
}

llvm::Expected<DeviceAddress> moveToDevice(Buffer &buffer,
                                           KernelLauncher &launcher) {
  if (!buffer.deviceIsCurrent) {
    // A new allocation, as the host may have made elements uninitialised.
    llvm::Expected<DeviceAddress> address =
        launcher.allocate(buffer.elements.size() * buffer.type.byteSize());
    if (!address)
      return address.takeError();
    buffer.device = std::make_unique<DeviceAllocation>(launcher, *address);
    if (llvm::Error error = upload(buffer))
      return error;
  }
  buffer.deviceIsCurrent = true;
  buffer.status = Buffer::Status::OnDevice;
  return buffer.device->address;
}

llvm::Error download(Buffer &buffer, std::vector<std::string> &origins) {
  size_t width = buffer.type.byteSize();
  std::vector<uint8_t> bytes(buffer.elements.size() * width);
  llvm::Expected<std::vector<UninitialisedRange>> ranges =
      buffer.device->launcher.download(buffer.device->address, bytes);
  if (!ranges)
    return ranges.takeError();
  for (auto [i, element] : llvm::enumerate(buffer.elements)) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[i * width], width);
    element = Scalar::decode(bits, buffer.type);
  }
  for (UninitialisedRange &range : *ranges) {
    uint64_t end = std::min<uint64_t>(range.end, bytes.size());
    for (uint64_t i = range.begin / width; i * width < end; ++i)
      buffer.elements[i] = Scalar::uninitialised(origins.size());
    origins.push_back(std::move(range.origin));
  }
  buffer.status = Buffer::Status::Live;
  return llvm::Error::success();
}

} // namespace shapefuzz::interpreter
