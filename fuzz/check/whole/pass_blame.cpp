#include "fuzz/check/disputes.h"
#include "fuzz/check/whole/whole_blame.h"

namespace shapefuzz {

namespace {

bool failsAlike(const Subject &subject, const Step &step,
                const Judgement &finding) {
  llvm::Error error =
      subject.compiler.runPass(step, finding.before, subject.job.limit)
          .takeError();
  if (!error)
    return false;
  VerdictError failure = takeVerdict(std::move(error));
  return finding.verdict == Verdict::Crash
             ? failure.verdict == Verdict::Crash
             : llvm::StringRef(failure.text).contains(finding.message);
}

std::optional<std::string> disputeBetween(const Subject &subject,
                                          llvm::StringRef before,
                                          llvm::StringRef after) {
  auto read = [&](llvm::StringRef dump) {
    return llvm::expectedToOptional(
        subject.compiler.read(dump, subject.context));
  };
  std::optional<Program> first = read(before);
  std::optional<Program> second = read(after);
  return first && second ? findDispute(**first, **second) : std::nullopt;
}

/// `dumps` begins with the last that was right, and ends with a wrong one.
void blameDumps(const Subject &subject, llvm::ArrayRef<PassDump> dumps,
                Judgement &finding) {
  WholeCompiler &compiler = subject.compiler;
  const Step &last = dumps.back().step;
  finding.blame.emplace();
  finding.before = compiler.toCustomForm(dumps.front().text);
  finding.after = compiler.toCustomForm(dumps.back().text);
  finding.dispute =
      disputeBetween(subject, dumps.front().text, dumps.back().text);
  if (dumps.size() > 2) {
    finding.blame->between = {dumps[1].step.pass, last.pass};
    return;
  }
  finding.blame->pass = last.pass;
  // Older releases do not print a pass's options, without which it may be
  // right.
  std::optional<std::string> replayed = llvm::expectedToOptional(
      compiler.runPass(last, finding.before, subject.job.limit));
  if (replayed && isFinding(subject.judgeDump(*replayed).verdict))
    finding.passCommand = compiler.passCommand(last);
}

} // namespace

void blameRunningPass(const Subject &subject, const RunningPass &pass,
                      Judgement &finding) {
  finding.blame = Blame{pass.stage, pass.step.pass};
  finding.before = subject.compiler.programBefore(subject.job, pass);
  if (!finding.before.empty() && finding.verdict != Verdict::Hang &&
      failsAlike(subject, pass.step, finding))
    finding.passCommand = subject.compiler.passCommand(pass.step);
}

Judgement blameFrontHalf(const Subject &subject) {
  mlir::func::FuncOp original = subject.original;
  std::vector<PassDump> dumps =
      subject.compiler.traceToDispatches(subject.job, original.getName());
  Judgement judgement;
  size_t agreed = 0;
  for (auto [index, dump] : llvm::enumerate(dumps)) {
    judgement = subject.judgeDump(dump.text);
    if (judgement.verdict == Verdict::Pass)
      agreed = index;
    if (!isFinding(judgement.verdict))
      continue;
    if (index == 0)
      return {Verdict::ToolError,
              "the program changed on its way to the compiler: " +
                  judgement.message};
    blameDumps(subject, llvm::ArrayRef(dumps).slice(agreed, index - agreed + 1),
               judgement);
    return judgement;
  }
  if (agreed + 1 < dumps.size())
    judgement.blame = Blame{
        .between = {{dumps[agreed + 1].step.pass, dumps.back().step.pass}}};
  return judgement;
}

} // namespace shapefuzz
