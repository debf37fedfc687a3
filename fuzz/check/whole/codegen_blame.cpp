#include "fuzz/check/disputes.h"
#include "fuzz/check/whole/whole_blame.h"

namespace shapefuzz {

using namespace mlir;

namespace {

bool computesWrongly(const Subject &subject, const PartialBuild &build,
                     const Case &cut) {
  std::optional<Program> meaning = llvm::expectedToOptional(
      subject.compiler.read(build.meaning, subject.context));
  func::FuncOp function =
      meaning ? (*meaning)->lookupSymbol<func::FuncOp>(cut.function) : nullptr;
  std::optional<Reference> reference =
      function ? llvm::expectedToOptional(Reference::compute(function, cut))
               : std::nullopt;
  if (!reference)
    return false;
  reference->ignoreGlobals();
  Subject partial{subject.compiler, subject.context, subject.job, function,
                  &*reference};
  return isFinding(
      partial.judgeModule(build.module, subject.job.configuration.backend)
          .verdict);
}

std::optional<Dispatch> findGuiltyDispatch(const Subject &subject,
                                           ArrayRef<Dispatch> dispatches,
                                           const Judgement &finding) {
  // The emulator's diagnoses name the kernel. Wrong data may be an earlier
  // one's.
  for (const Dispatch &dispatch : dispatches)
    if (finding.verdict != Verdict::WrongResult &&
        StringRef(finding.message).contains(dispatch.name))
      return dispatch;
  if (!finding.inputs)
    return std::nullopt;
  func::FuncOp original = subject.original;
  Case cut{.function = original.getName().str(), .runs = {*finding.inputs}};
  for (unsigned index = 0;
       std::optional<PartialBuild> build =
           subject.compiler.compileUpTo(subject.job, cut.function, index);
       ++index)
    if (computesWrongly(subject, *build, cut))
      return build->last;
  return std::nullopt;
}

std::optional<bool> isRightOn(const Subject &subject, Backend backend) {
  Configuration other = subject.job.configuration;
  if (std::exchange(other.backend, backend) == backend)
    return false;
  return isRight(subject.judgeUnder(other));
}

} // namespace

void blameCodegen(const Subject &subject, ArrayRef<Dispatch> dispatches,
                  Judgement &finding) {
  const Configuration &configuration = subject.job.configuration;
  CodegenEvidence evidence;
  evidence.cpuIsRight = isRightOn(subject, Backend::Cpu);
  // All that lies between the dispatches is the same on the CPU.
  std::optional<Dispatch> guilty =
      dispatches.size() == 1 && evidence.cpuIsRight == true
          ? dispatches.front()
          : findGuiltyDispatch(subject, dispatches, finding);
  if (guilty) {
    evidence.dispatch = guilty->name;
    if (!guilty->pipeline.empty())
      evidence.pipeline = guilty->pipeline;
    dispatches = *guilty;
  }
  evidence.otherChipIsRight = isRightOn(
      subject, configuration.backend == Backend::Gfx942 ? Backend::Gfx1100
                                                        : Backend::Gfx942);
  for (const std::string &flag :
       subject.compiler.detours(configuration, dispatches)) {
    Configuration detour = configuration;
    detour.flags.push_back(flag);
    if (subject.judgeUnder(detour).verdict == Verdict::Pass)
      evidence.hiddenBy.push_back(flag);
  }

  finding.emulatorOnly = subject.compiler.isEmulated(configuration.backend) &&
                         evidence.cpuIsRight != false;
  std::optional<unsigned> result;
  if (finding.difference)
    if (StringRef output = finding.difference->output;
        output.consume_front("result "))
      output.getAsInteger(10, result.emplace());
  finding.dispute = findDisputeBehind(subject.original, result);
  finding.blame =
      Blame{.stage = Stage::Codegen, .codegen = std::move(evidence)};
}

} // namespace shapefuzz
