#pragma once

#include "core/program.h"

namespace shapefuzz {

enum class EditKind { Constant, Operand, Bound, Map, DroppedOp };
inline constexpr EditKind kEditKinds[] = {EditKind::Constant, EditKind::Operand,
                                          EditKind::Bound, EditKind::Map,
                                          EditKind::DroppedOp};

llvm::StringRef toString(EditKind kind);

/// The program with one small change of that kind at a random place, such as a
/// faulty pass might make. It verifies. Nothing if there is no such place.
std::optional<std::string> editAtRandom(mlir::ModuleOp program, EditKind kind,
                                        uint64_t seed);

} // namespace shapefuzz
