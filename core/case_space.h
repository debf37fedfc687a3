#pragma once

#include "core/contents.h"
#include "core/schedule.h"

#include <string>
#include <vector>

namespace shapefuzz {

/// A pass option whose value is drawn for each case.
struct OptionSpace {
  std::string name;
  /// The first is the plainest.
  std::vector<std::string> values;
  /// Above 1, the option is a list of this many independent draws.
  unsigned count = 1;
};

struct StepSpace {
  /// Its options are fixed; the drawn ones are appended.
  Step step;
  std::vector<OptionSpace> drawn;
  /// The chance that a schedule has this step.
  unsigned percent = 100;
  /// In a random schedule, it comes only where the program holds one of these.
  Contents needs = holds::Anything;
  /// It makes an op for each row of a shape, so it gets no huge program.
  bool unrolls = false;
};

/// What a program must hold for a pipeline to have work to do.
enum class Workload {
  Any,
  Reduction,
  Matmul,
  Convolution,
  // Only in models.
  /// A contraction of the types and sizes that matrix instructions take.
  Gemm,
  /// A reduction of rows that are long enough for whole subgroups.
  Rows,
  Attention,
  /// Sorting, scanning, and gathering or scattering by indices.
  Ordering,
  /// A contraction of weights that are stored as small integers,
  Quantized,
  /// or as floats of 8 bits or fewer.
  SmallFloats,
  /// One layer with the sizes of a real model, which is too large to run.
  Production,
};

/// One compiler flag whose value is drawn for each case.
struct FlagSpace {
  /// Whole flags, the plainest first. An empty one leaves the flag out, and a
  /// repeated one is more likely.
  std::vector<std::string> choices;
};

struct ConfigurationSpace {
  /// The first is the plainest, and a repeated one is more likely.
  std::vector<Backend> backends;
  Depth depth = Depth::Module;
  std::vector<FlagSpace> flags;
  /// The lowering of every case, or else the chance that one is drawn.
  std::optional<Lowering> lowering;
  unsigned loweringPercent = 0;
};

/// A family of schedules.
struct PipelineSpace {
  /// The name for `--pipeline`.
  std::string name;
  Workload workload = Workload::Any;
  /// How often it is drawn, relative to the others.
  unsigned weight = 1;
  std::vector<StepSpace> steps;
  /// In place of steps, for a compiler that has a pipeline of its own.
  std::optional<ConfigurationSpace> configurations;
};

enum class ProgramLevel {
  /// Functions from tensors to tensors that the GPU pipelines can place in
  /// kernels: linalg and tensor ops, and `scf.forall` over tensors.
  Tensors,
  /// Also scalars, vectors, memrefs and loops, and shapes too large to run.
  Any,
  /// Functions from tensors to tensors as a model's front end hands them to a
  /// whole compiler: nothing is tiled, and no argument is an index.
  Model,
};

/// The cases that a target accepts.
struct CaseSpace {
  ProgramLevel level = ProgramLevel::Tensors;
  std::vector<PipelineSpace> pipelines;
  /// Whether schedules are also drawn freely from MLIR's stock passes and
  /// transform ops, and from `extraSteps`.
  bool randomSchedules = false;
  /// Passes beyond the stock ones that are correct on any program.
  std::vector<StepSpace> extraSteps;
  /// Ops and passes that the target does not know.
  std::vector<std::string> unknownNames;
  /// Off, a random schedule has only `extraSteps`.
  bool drawsStockPasses = true;

  /// Any program, under a few of `extraSteps`.
  CaseSpace ofExtraSteps() const {
    return {.level = ProgramLevel::Any,
            .randomSchedules = true,
            .extraSteps = extraSteps,
            .drawsStockPasses = false};
  }
};

/// The `--pipeline` of CaseSpace::ofExtraSteps, for a whole compiler.
inline constexpr const char *kExtraStepsPipeline = "passes";

} // namespace shapefuzz
