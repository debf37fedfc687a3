// Prints the speed figures of docs/results.md.

#include "benchmarks/benchmark.h"
#include "llvm/Support/CommandLine.h"

using namespace shapefuzz;
namespace cl = llvm::cl;

namespace {

using Part = llvm::Error (*)(const BenchmarkOptions &, llvm::raw_ostream &);

template <const TargetKind &Kind>
llvm::Error target(const BenchmarkOptions &options, llvm::raw_ostream &out) {
  return benchmarkTarget(&Kind, options, out);
}

/// In the order in which they must run.
constexpr std::pair<llvm::StringLiteral, Part> kParts[] = {
    {"transforms", target<kTransformsTarget>},
    {"gpu", target<kGpuTarget>},
    {"opt", target<kOptTarget>},
    {"workers", benchmarkWorkers},
    {"iree", target<kIreeTarget>},
    {"interpreter", benchmarkInterpreter},
    {"emulator", benchmarkEmulator}};

} // namespace

int main(int argc, char **argv) {
  registerTargets();
  cl::OptionCategory category("Benchmark options");
  cl::list<std::string> names(cl::Positional, cl::desc("[PART...]"),
                              cl::cat(category));
  cl::opt<uint64_t> runs("runs", cl::desc("The cases of each campaign"),
                         cl::value_desc("N"), cl::cat(category));
  cl::opt<uint64_t> seed("seed", cl::desc("The seed of each campaign"),
                         cl::value_desc("N"), cl::init(1), cl::cat(category));
  cl::opt<std::string> iree("iree", cl::desc("The folder of iree-compile"),
                            cl::value_desc("DIR"), cl::cat(category));
  cl::opt<std::string> llvmBin(
      "llvm-bin", cl::desc("The folder of mlir-opt and mlir-runner"),
      cl::value_desc("DIR"), cl::init(SHAPEFUZZ_LLVM_BIN_DIR),
      cl::cat(category));
  cl::HideUnrelatedOptions(category);
  auto known = llvm::make_first_range(kParts);
  std::string list = llvm::join(known, ", ");
  std::string overview =
      "How fast shapefuzz is\n\n  The parts are " + list +
      ".\n  With none it measures all, but iree only with --iree.\n";
  if (!cl::ParseCommandLineOptions(argc, argv, overview, &llvm::errs()))
    return 2;

  llvm::ExitOnError exitOnError("shapefuzz-benchmark: ", 2);
  for (const std::string &name : names)
    if (!llvm::is_contained(known, name))
      exitOnError(llvm::createStringError("unknown part '" + llvm::Twine(name) +
                                          "'; the parts are " + list));
  BenchmarkOptions options{.seed = seed, .llvmBin = llvmBin, .iree = iree};
  if (runs.getNumOccurrences() > 0)
    options.runs = runs.getValue();
  if (options.runs == 0)
    exitOnError(llvm::createStringError("--runs must be at least 1"));

  // A forked worker would print what is still in a buffer.
  llvm::outs().SetUnbuffered();
  for (auto [name, part] : kParts)
    if (names.empty() ? name != "iree" || !iree.empty()
                      : llvm::is_contained(names, name))
      exitOnError(part(options, llvm::outs()));
}
