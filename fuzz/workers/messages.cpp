#include "fuzz/workers/messages.h"

#include "fuzz/campaign/driver.h"
#include "fuzz/campaign/reduction_queue.h"
#include "fuzz/check/pattern_blame.h"
#include "fuzz/workers/case_runner.h"

#include <nlohmann/json.hpp>

namespace nlohmann {

// NOLINTBEGIN(readability-identifier-naming): the library's names
template <typename T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json &to, const std::optional<T> &value) {
    if (value)
      to = *value;
  }
  static void from_json(const json &from, std::optional<T> &value) {
    if (!from.is_null())
      from.get_to(value.emplace());
  }
};
// NOLINTEND(readability-identifier-naming)

} // namespace nlohmann

namespace shapefuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ElementType, kind, width)

// As an array, each element would take a JSON value in every process on its
// way. NOLINTBEGIN(readability-identifier-naming): the library's names
static void to_json(nlohmann::json &to, const Tensor &tensor) {
  const auto *bytes = reinterpret_cast<const uint8_t *>(tensor.elements.data());
  to = {{"type", tensor.type},
        {"shape", tensor.shape},
        {"alias", tensor.alias},
        {"elements",
         nlohmann::json::binary(std::vector(
             bytes, bytes + sizeof(uint64_t) * tensor.elements.size()))}};
}
static void from_json(const nlohmann::json &from, Tensor &tensor) {
  from.at("type").get_to(tensor.type);
  from.at("shape").get_to(tensor.shape);
  from.at("alias").get_to(tensor.alias);
  const auto &bytes = from.at("elements").get_binary();
  tensor.elements.resize(bytes.size() / sizeof(uint64_t));
  llvm::copy(bytes, reinterpret_cast<uint8_t *>(tensor.elements.data()));
}
// NOLINTEND(readability-identifier-naming)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, pass, options, anchors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Configuration, backend, depth, flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Schedule, pipeline, steps, configuration)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, program, function, runs, schedule)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OptionSpace, name, values, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepSpace, step, drawn, percent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FlagSpace, choices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ConfigurationSpace, backends, depth, flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PipelineSpace, name, workload, weight, steps,
                                   configurations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseSpace, level, pipelines, randomSchedules,
                                   extraSteps, unknownNames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScheduleStep, index, op)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodegenEvidence, dispatch, pipeline,
                                   cpuIsRight, otherChipIsRight, hiddenBy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Blame, stage, pass, between, scheduleStep,
                                   pattern, folder, codegen, noticedBy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExpectedOutput, name, values, bounds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DifferenceMap, expected, elements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GuiltyRewrite, author, dispute)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FirstDifference, output, index, expected,
                                   actual)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judgement, verdict, message, blame,
                                   difference, counterexample, inputs, before,
                                   after, passCommand, emulatorOnly,
                                   plantedFault, dispute, declined,
                                   differenceMap, frames, compileCommand,
                                   runCommand, compilerInput, expected, changed,
                                   proved, nothingRan, lostFunction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setup, target, compiler, chip, device, flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, tested, judgement, setup)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProofCounts, proved, refuted, unknown,
                                   seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PassCounts, ran, changed, declined, judged,
                                   proved)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurements, ops, runnable, onDevice,
                                   proofs, patterns, passes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, judgement, measurements, features,
                                   unknownName, stepToIsolate, cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FuzzedCase, outcome, tested, handling,
                                   recipe, isSeed, isWorthMutating)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CorpusEntry, bytes, features)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeedProgram, text, function, passes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Permit, entries, seeds, assigned)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReductionNews, state, best)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TargetProbe, error, space, compiler, device,
                                   emulated, devices)

template <typename T>
std::string encode(const T &value) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(value), bytes);
  return bytes;
}

template <typename T>
T decode(llvm::StringRef bytes) {
  return nlohmann::json::from_cbor(bytes).get<T>();
}

#define SHAPEFUZZ_MESSAGE(T)                                                   \
  template std::string encode(const T &);                                      \
  template T decode(llvm::StringRef);
SHAPEFUZZ_MESSAGE(Case)
SHAPEFUZZ_MESSAGE(FuzzedCase)
SHAPEFUZZ_MESSAGE(GuiltyRewrite)
SHAPEFUZZ_MESSAGE(Judgement)
SHAPEFUZZ_MESSAGE(Outcome)
SHAPEFUZZ_MESSAGE(Permit)
SHAPEFUZZ_MESSAGE(ReductionNews)
SHAPEFUZZ_MESSAGE(Report)
SHAPEFUZZ_MESSAGE(TargetProbe)

} // namespace shapefuzz
