// Prints the verdicts and the CPU time of `prove` on families of random
// problems. Each problem gets a new Prover, so that no answer is cached.

#include "core/program.h"
#include "oracle/prover/benchmark/problems.h"
#include "oracle/prover/prover.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

#include <ctime>

using namespace shapefuzz;

int main(int argc, char **argv) {
  llvm::cl::opt<unsigned> count("count", llvm::cl::init(1000),
                                llvm::cl::desc("Problems in each family"));
  llvm::cl::opt<unsigned> seed("seed", llvm::cl::init(1));
  llvm::cl::ParseCommandLineOptions(argc, argv);
  llvm::ExitOnError orExit("prover_benchmark: ");
  std::unique_ptr<mlir::MLIRContext> context = createContext();

  llvm::outs() << "family               proved  bounded  refuted  unknown  "
                  "median ms   max ms\n";
  for (const ProblemFamily &family : problemFamilies()) {
    std::mt19937_64 random(seed);
    std::map<ProofVerdict, unsigned> verdicts;
    unsigned bounded = 0;
    std::vector<double> times;
    while (times.size() < std::max(1U, count.getValue())) {
      Problem problem = family.draw(random);
      Program before = orExit(parseProgram(problem.before, *context));
      Program after = orExit(parseProgram(problem.after, *context));
      std::clock_t start = std::clock();
      Proof proof = Prover().prove(orExit(findFunction(*before, "main")),
                                   orExit(findFunction(*after, "main")));
      times.push_back(1e3 * (std::clock() - start) / CLOCKS_PER_SEC);
      ++(proof.bounded ? bounded : verdicts[proof.verdict]);
    }
    llvm::sort(times);
    llvm::outs() << llvm::formatv(
        "{0,-19} {1,7} {2,8} {3,8} {4,8} {5,10:F2} {6,8:F2}\n", family.name,
        verdicts[ProofVerdict::Proved], bounded,
        verdicts[ProofVerdict::Refuted], verdicts[ProofVerdict::Unknown],
        times[times.size() / 2], times.back());
    llvm::outs().flush();
  }
}
