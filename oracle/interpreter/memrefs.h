#pragma once

#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

/// New, uninitialised memory, laid out as `type` says. Dynamic strides are made
/// as tight as they can be, and a dynamic offset zero.
Shaped allocateMemRef(const Execution &at, mlir::MemRefType type,
                      Indices sizes);

/// New memory of a ranked or unranked type, holding the elements of `source`.
Shaped copyToNewMemRef(const Execution &at, mlir::Type type,
                       const Shaped &source);

/// Ends the life of the allocation that `memref` views.
void deallocate(const Execution &at, const Shaped &memref);

bool isWorkgroupMemory(mlir::MemRefType type);

/// The memory that the threads of the present block share for `owner`, and for
/// nothing else.
Shaped workgroupMemRef(const Execution &at, const void *owner,
                       mlir::MemRefType type, Indices sizes);

/// The hardware checks the range of a buffer descriptor, so a read past a view
/// of one only gives poison. IREE drops masks for that, and selects afterwards.
bool mayReadOutside(const Execution &at, mlir::Value source);

/// Reads or writes a scalar element, or a vector if the memref holds those.
void loadElement(const Execution &at, const Shaped &memref, Indices indices);
void storeElement(const Execution &at, const Slot &value, const Shaped &memref,
                  Indices indices);

/// Holds an access at `indices` to the op's `alignment`, if it has one. Every
/// allocation is taken to be aligned.
void checkAlignment(const Execution &at, const Shaped &memref, Indices indices);
/// The same for a position in its buffer.
void checkAlignment(const Execution &at, const Shaped &memref,
                    int64_t position);

/// What `vector.load` and `vector.store` do.
void loadVector(const Execution &at, const Shaped &memref, Indices indices);
void storeVector(const Execution &at, const Shaped &vector,
                 const Shaped &memref, Indices indices);

} // namespace shapefuzz::interpreter
