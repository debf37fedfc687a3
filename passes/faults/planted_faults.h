#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace shapefuzz {

/// A defect that can be put into one of our passes, to measure the fuzzer. The
/// table in planted_faults.cpp is the only list of them.
enum class Fault : unsigned {};

llvm::ArrayRef<Fault> allFaults();
/// The name for `--plant`.
llvm::StringRef toString(Fault fault);
std::optional<Fault> parseFault(llvm::StringRef name);
/// What goes wrong, in one line.
llvm::StringRef describe(Fault fault);
/// The command-line name of the pass that a finding must blame.
llvm::StringRef guiltyPass(Fault fault);

/// Replaces the set of faults that our passes obey when they run in `context`.
void plantFaults(mlir::MLIRContext &context, llvm::ArrayRef<Fault> faults);

} // namespace shapefuzz
