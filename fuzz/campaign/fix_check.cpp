#include "fuzz/campaign/fix_check.h"

#include <random>
#include <unistd.h>

namespace shapefuzz {
namespace {

/// `pass` only if the reduced case and the original both do.
Verdict verdictNow(CaseRunner &runner, const Finding &finding) {
  // What damaged memory does depends on where things lie.
  const Judgement &found = finding.original.judgement;
  unsigned tries = found.verdict == Verdict::Crash ? 4 : 1;
  // Too few launches would take a rare failure for a fixed one.
  if (found.hardware && found.hardware->isFlaky())
    tries = 5 * found.hardware->launches / found.hardware->failures;
  std::vector<const Report *> reports = {&finding.smallest()};
  if (finding.reduced)
    reports.push_back(&finding.original);
  for (const Report *report : reports)
    for (unsigned tried = 0; tried < tries; ++tried)
      if (Verdict verdict = runner.recheck(report->tested);
          verdict != Verdict::Pass)
        return verdict;
  return Verdict::Pass;
}

/// Another build of the compiler may have another path and another version.
bool isForSameTarget(const CaseRunner &runner, const Report &finding) {
  Setup now = runner.setupFor(finding.tested);
  return now.target == finding.setup.target && now.chip == finding.setup.chip;
}

} // namespace

FixCheck::FixCheck(CaseRunner &runner, std::vector<const Finding *> findings,
                   uint64_t seed)
    : child([&](Channel supervisor) {
        // Ctrl-C reaches the supervisor alone, which then ends this whole
        // group.
        setpgid(0, 0);
        llvm::shuffle(findings.begin(), findings.end(), std::mt19937_64(seed));
        std::ranges::partition(findings, &Finding::fixed);
        for (const Finding *finding : findings) {
          if (!isForSameTarget(runner, finding->original))
            continue;
          Verdict verdict = verdictNow(runner, *finding);
          // The quick check's time limit is too short to tell a new hang by.
          bool fails = isFinding(verdict) &&
                       (verdict != Verdict::Hang ||
                        finding->original.judgement.verdict == Verdict::Hang);
          if (verdict == Verdict::Pass || fails)
            supervisor.send(encode(Answer{finding->id, !fails}));
        }
      }) {}

std::optional<FixCheck::Answer> FixCheck::next() const {
  std::optional<std::string> message = child.channel().receive();
  return message ? std::optional(decode<Answer>(*message)) : std::nullopt;
}

} // namespace shapefuzz
