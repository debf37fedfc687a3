#pragma once

#include "core/verdict.h"

#include <vector>

namespace shapefuzz {

/// From now on, a fault or an abort writes the stack to `fd` before it ends
/// this process.
void recordStackOnCrash(int fd);

// These give the few innermost frames outside the C and C++ libraries:
// a function's name without its arguments or, where the library exports none,
// "library+0xoffset". They are the same from run to run.

/// Reads what recordStackOnCrash wrote. Frames of this program are left out,
/// since they move with every build.
std::vector<std::string> framesOfRecord(llvm::StringRef record);

/// Reads the unsymbolized dump that an LLVM tool prints as it dies. It has no
/// offsets, so an offset is the one within the frame's page.
std::vector<std::string> framesOfLlvmDump(llvm::StringRef errors);

/// Reads the first stack of a sanitizer's report.
std::vector<std::string> framesOfSanitizerReport(llvm::StringRef errors);

} // namespace shapefuzz
