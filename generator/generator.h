#pragma once

#include "core/case.h"
#include "core/case_space.h"
#include "generator/recipe.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <vector>

namespace shapefuzz {

/// The byte string that a seed stands for, the same on every platform.
std::vector<uint8_t> bytesFromSeed(uint64_t seed);

/// The case that `bytes` describe. Every string, the empty one too, gives a
/// program that verifies and is defined on each of its runs. The schedule is
/// empty when `space` has neither pipelines nor random schedules. It fails only
/// when `space.unknownNames` rules out all that it tries, or when the bytes are
/// a Recipe whose base has no defined run.
///
/// `recorded` gets the choices that were made, for the mutator.
llvm::Expected<Case> generateCase(llvm::ArrayRef<uint8_t> bytes,
                                  const CaseSpace &space,
                                  mlir::MLIRContext &context,
                                  Recipe *recorded = nullptr);

/// Inputs for a user's function of any signature: several runs, on each of
/// which the interpreter finds it defined. When there is no such run, the error
/// is the interpreter's. For a compiler of models it looks for runs that meet
/// no NaN and no denormal, which such a compiler need not keep. The ordinary
/// runs come first, then those with unusual values, and then those with
/// aliases, if `schedule` allows for them.
llvm::Expected<std::vector<Inputs>>
makeInputs(mlir::func::FuncOp function, uint64_t seed,
           ProgramLevel level = ProgramLevel::Any,
           const Schedule &schedule = {});

/// The same with fewer runs, and none that takes more than about a second.
llvm::Expected<std::vector<Inputs>> makeQuickInputs(mlir::func::FuncOp function,
                                                    uint64_t seed,
                                                    ProgramLevel level,
                                                    const Schedule &schedule);

/// One member of the family.
Schedule drawSchedule(const PipelineSpace &pipeline, uint64_t seed);

/// Whether `program` brings a transform schedule of its own.
bool hasTransformModule(mlir::ModuleOp program);

/// Passes that fit the ops in `program`. It may add a transform module to the
/// program, for a `transform-interpreter` step to run.
llvm::Expected<Schedule> drawRandomSchedule(mlir::ModuleOp program,
                                            const CaseSpace &space,
                                            uint64_t seed);

} // namespace shapefuzz
