#include "fuzz/check/whole/subject.h"

namespace shapefuzz {

namespace {

Output outputOf(ModuleResult result) {
  int64_t width = result.tensor.type.byteSize();
  Output output = Output::exactly(std::move(result.tensor));
  for (UninitialisedRange &range : result.uninitialised) {
    int64_t begin = range.begin / width;
    int64_t end = std::min<uint64_t>(llvm::divideCeil(range.end, width),
                                     output.states.size());
    for (int64_t position = begin; position < end; ++position) {
      output.states[position] = ElementState::Uninitialised;
      output.tensor.elements[position] = 0;
    }
    output.origins.push_back({begin, end, std::move(range.origin)});
  }
  return output;
}

} // namespace

Judgement Subject::judgeDump(llvm::StringRef dump) const {
  llvm::Expected<Program> program = compiler.read(dump, context);
  return program ? reference->judge(**program)
                 : judgementOf(program.takeError());
}

Judgement Subject::judgeModule(llvm::StringRef module, Backend backend) const {
  // The emulator is far slower than any device, and no run is retried.
  constexpr std::chrono::seconds kRunLimit{60};
  return reference->judge(
      [&](const Inputs &inputs) -> llvm::Expected<Evaluation> {
        auto results =
            compiler.run(module, backend, original, inputs, kRunLimit);
        if (!results)
          return results.takeError();
        Evaluation evaluation;
        for (ModuleResult &result : *results)
          evaluation.results.push_back(outputOf(std::move(result)));
        evaluation.arguments.resize(inputs.size());
        return evaluation;
      });
}

Judgement Subject::judgeUnder(const Configuration &configuration) const {
  Build build = compiler.compile({job.text, configuration, job.limit});
  if (build.failure)
    return {Verdict::Unsupported, build.failure->message};
  return configuration.depth == Depth::Module
             ? judgeModule(build.output, configuration.backend)
             : judgeDump(build.output);
}

std::optional<bool> isRight(const Judgement &judgement) {
  if (judgement.verdict != Verdict::Pass && !isFinding(judgement.verdict))
    return std::nullopt;
  return judgement.verdict == Verdict::Pass;
}

} // namespace shapefuzz
