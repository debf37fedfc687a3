#include "tools/seed_folders.h"

#include "fuzz/feedback/seed_files.h"
#include "reports/quoting.h"
#include "tools/argument_values.h"

#include <filesystem>

namespace shapefuzz {

namespace fs = std::filesystem;

namespace {

constexpr size_t kRefusalsShown = 5;

SeedFile readAll(const std::set<fs::path> &files) {
  auto context = createContext();
  SeedFile all;
  for (const fs::path &path : files) {
    llvm::Expected<std::string> text = readProgramText(path.native());
    SeedFile file = text ? splitSeedFile(*text, path.native(), *context)
                         : SeedFile{{}, {toString(text.takeError())}};
    llvm::move(file.programs, std::back_inserter(all.programs));
    llvm::move(file.refusals, std::back_inserter(all.refusals));
  }
  return all;
}

} // namespace

llvm::Expected<std::vector<SeedProgram>>
readSeeds(llvm::ArrayRef<std::string> paths) {
  std::vector<SeedProgram> seeds;
  for (const std::string &path : paths) {
    llvm::Expected<std::set<fs::path>> files = listProgramFiles(path);
    if (!files)
      return files.takeError();
    auto [programs, refusals] = readAll(*files);
    if (programs.empty())
      return llvm::createStringError(
          "--seeds " + path + ": " +
          (files->empty()     ? "it has no .mlir file"
           : refusals.empty() ? "no file defines a func.func"
                              : "no function parses: " + refusals.front()));
    llvm::errs() << llvm::formatv(
        "Seeds in {0}: {1} from {2} file{3}; parts left out: {4}\n",
        oneLine(path), programs.size(), files->size(),
        files->size() == 1 ? "" : "s", refusals.size());
    for (const std::string &refusal :
         llvm::ArrayRef(refusals).take_front(kRefusalsShown))
      llvm::errs() << "  " << oneLine(refusal) << "\n";
    llvm::move(programs, std::back_inserter(seeds));
  }
  return seeds;
}

} // namespace shapefuzz
