#pragma once

#include "oracle/interpreter/shaped.h"

namespace shapefuzz::interpreter {

/// Gives a buffer that is about to reach a kernel a current copy on the device,
/// where its contents stay until `download`. Only elements that have values are
/// uploaded, so that an emulator knows the others as uninitialised.
llvm::Expected<DeviceAddress> moveToDevice(Buffer &buffer,
                                           KernelLauncher &launcher);

/// Makes a buffer that is on the device live again. What the device says of
/// uninitialised bytes is appended to `origins`, and the elements hold its
/// number there.
llvm::Error download(Buffer &buffer, std::vector<std::string> &origins);

} // namespace shapefuzz::interpreter
