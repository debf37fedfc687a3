#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

enum class Reading { Refused, Taken };

/// Gives any bytes to a reader, and uses what it takes. An error means that the
/// reader broke a promise, never that the bytes were bad.
using Harness = llvm::Expected<Reading>(llvm::StringRef bytes);

/// A `.npy` file, which must survive being written and read again.
Harness exerciseNpy;

/// The text of an `--input`, likewise.
Harness exerciseTensor;

/// A code object, which is loaded and decoded at every word of its code. Bytes
/// that do not start as ELF does start an instruction, for each chip.
Harness exerciseCodeObject;

/// Files, each after a line `//--- NAME`: those of a finding, `stats.json` and
/// `known-bugs.json`. What is taken is shown in every format, and must survive
/// being written and read again.
Harness exerciseReport;

} // namespace shapefuzz
