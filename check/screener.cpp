#include "check/screener.h"

namespace shapefuzz {

Judgement Screener::check(const Case &tested) {
  if (!worker || ++checked == kCasesPerContext) {
    checked = 0;
    worker = runner.startWorker(
        limit, [&](const Workbench &bench, llvm::StringRef request) {
          Judgement whole =
              checkCase(bench, decode<Case>(request), options).judgement;
          Judgement gist{.verdict = whole.verdict,
                         .message = whole.message,
                         .difference = whole.difference,
                         .frames = whole.frames};
          gist.nothingRan = whole.nothingRan;
          return encode(gist);
        });
  }
  llvm::Expected<std::string> answer = worker->ask(encode(tested));
  bool died = !answer;
  Judgement judgement =
      died ? judgementOf(answer.takeError()) : decode<Judgement>(*answer);
  // A pass that left invalid IR may have corrupted the worker's memory.
  if (died || judgement.verdict == Verdict::InvalidIr)
    worker.reset();
  return judgement;
}

} // namespace shapefuzz
