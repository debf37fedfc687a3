#include "targets/stepwise.h"

#include "core/time_sheet.h"
#include "device/opcodes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "process/watchdog.h"

namespace shapefuzz {

using namespace mlir;

namespace {

void addOpcodes(gpu::BinaryOp binary, Features &features) {
  for (auto object : binary.getObjects().getAsRange<gpu::ObjectAttr>())
    if (auto target = dyn_cast<ROCDL::ROCDLTargetAttr>(object.getTarget()))
      if (std::optional<Chip> chip = parseChip(target.getChip()))
        for (const auto &opcode : opcodesOf(object.getObject(), *chip))
          features.push_back(featureOf(opcode.getKey()));
}

std::pair<OperationName, unsigned> kindOf(Operation *op) {
  constexpr int64_t kHighRank = 3;
  auto shaped = op->getNumResults()
                    ? dyn_cast<ShapedType>(op->getResult(0).getType())
                    : nullptr;
  return {op->getName(), shaped && shaped.hasRank()
                             ? std::min(shaped.getRank(), kHighRank) + 1
                             : 0};
}

// An op that a pass only walks past would make nearly every case look new.
void addFeaturesOf(ModuleOp before, ModuleOp after, StringRef pass,
                   Features &features) {
  llvm::SmallDenseMap<std::pair<OperationName, unsigned>, int, 64> gains;
  before.walk([&](Operation *op) { --gains[kindOf(op)]; });
  after.walk([&](Operation *op) {
    ++gains[kindOf(op)];
    if (auto binary = dyn_cast<gpu::BinaryOp>(op))
      addOpcodes(binary, features);
  });
  for (auto [kind, gain] : gains)
    if (gain != 0)
      features.push_back(featureOf(pass + (gain > 0 ? "+" : "-") +
                                   kind.first.getStringRef() +
                                   Twine(kind.second)));
}

void addFeatures(Trace &trace) {
  Timed timed(Work::Feedback);
  for (auto [before, after] :
       llvm::zip(trace.snapshots, llvm::drop_begin(trace.snapshots)))
    if (before.ir.native() && after.ir.native())
      addFeaturesOf(before.ir.native(), after.ir.native(),
                    after.author.step.pass, trace.features);
}

bool hasAnchors(Operation *op, ArrayRef<std::string> anchors) {
  return anchors.empty() || llvm::any_of(op->getRegions(), [&](Region &region) {
           return llvm::any_of(region.getOps(), [&](Operation &inner) {
             return llvm::is_contained(
                        {inner.getName().getStringRef(), StringRef("any")},
                        anchors.front()) &&
                    hasAnchors(&inner, anchors.drop_front());
           });
         });
}

bool hasAnchors(const Ir &ir, ArrayRef<std::string> anchors) {
  if (ir.native())
    return hasAnchors(ir.native(), anchors);
  return llvm::all_of(anchors, [&](const std::string &anchor) {
    return anchor == "any" || anchor == ModuleOp::getOperationName() ||
           StringRef(ir.text()).contains(anchor + ' ') ||
           StringRef(ir.text()).contains(anchor + '"');
  });
}

} // namespace

Trace runSteps(const CompileJob &job, Grain grain, StepRunner run) {
  Trace trace(job.input, grain);
  bool mayDecline = grain == Grain::Passes && job.watch < Watch::Trial;
  for (auto [position, step] : llvm::enumerate(job.schedule.steps)) {
    StepEnd &end = trace.ends.emplace_back(
        hasAnchors(trace.last(), step.anchors) ? StepEnd::Succeeded
                                               : StepEnd::NoAnchor);
    if (job.watch != Watch::Nothing)
      enterPhase(Phase::Compiling, position);
    Author author{.step = step, .position = position};
    llvm::Expected<std::optional<Ir>> after = run(position, trace.last());
    if (after && *after)
      trace.snapshots.push_back({author, **after});
    if (after)
      continue;
    Judgement failure = judgementOf(after.takeError());
    if (failure.verdict != Verdict::CompileFailure || !mayDecline) {
      end = StepEnd::Failed;
      trace.failure = {failure, author};
      break;
    }
    end = StepEnd::Declined;
    trace.declined.push_back(step.pass + ": " + failure.message);
    // The later steps of a pipeline count on this one.
    if (!job.schedule.pipeline.empty())
      break;
  }
  enterPhase(Phase::Interpreting);
  // Such a pass may have corrupted the snapshots too.
  if (job.watch == Watch::Feedback &&
      !(trace.failure &&
        trace.failure->judgement.verdict == Verdict::InvalidIr))
    addFeatures(trace);
  return trace;
}

llvm::Error checkDataIsThere(StringRef text) {
  constexpr StringLiteral kUse = "dense_resource<";
  StringRef data = text.rsplit("dialect_resources:").second;
  for (StringRef rest = text; !(rest = rest.split(kUse).second).empty();)
    if (StringRef name = rest.split('>').first.trim('"');
        !data.contains((name + ":").str()) &&
        !data.contains((name + "\":").str()))
      return makeError(Verdict::Unsupported,
                       "the data of a dense_resource is elided, and no code "
                       "can be generated without it");
  return llvm::Error::success();
}

std::string patternName(StringRef debugName, StringRef rootOp) {
  // An op's `canonicalize` function, for one, has no name.
  if (debugName.empty())
    return "unnamed, on " + rootOp.str();
  std::string name = debugName.str();
  // GCC and Clang each have a spelling for the anonymous namespace.
  for (StringRef noise : {"{anonymous}::", "(anonymous namespace)::", "mlir::"})
    name = llvm::join(llvm::split(name, noise), "");
  return name;
}

} // namespace shapefuzz
