#include "core/files.h"
#include "generator/generator.h"
#include "reports/report.h"
#include "tools/argument_values.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

llvm::Expected<CaseSpace> caseSpaceOf(const TargetArguments &arguments,
                                      mlir::MLIRContext &context) {
  llvm::Expected<TargetOptions> options = parseTargetOptions(arguments);
  if (!options)
    return options.takeError();
  options->device = DeviceChoice::Emulator;
  auto target = options->kind->create(*options, context);
  if (!target)
    return target.takeError();
  return chooseCaseSpace(**target, (*target)->describe().space, *options);
}

} // namespace

CommandResult genCommand(const GenArguments &arguments) {
  auto context = createContext();
  llvm::Expected<CaseSpace> space = caseSpaceOf(arguments.target, *context);
  if (!space)
    return space.takeError();
  if (arguments.folder)
    if (llvm::Error error = makeFolder(*arguments.folder))
      return error;

  nlohmann::ordered_json programs;
  for (uint64_t made = 0; made < arguments.count; ++made) {
    uint64_t seed = *arguments.seed + made;
    llvm::Expected<Case> generated =
        generateCase(bytesFromSeed(seed), *space, *context);
    if (!generated)
      return generated.takeError();
    std::string text = llvm::StringRef(generated->program).rtrim().str() + "\n";
    nlohmann::ordered_json entry = {{"seed", seed},
                                    {"passes", generated->schedule.str()}};
    if (const auto &configuration = generated->schedule.configuration)
      entry.update({{"pipeline", generated->schedule.pipeline},
                    {"chip", toString(configuration->backend).str()},
                    {"iree_flags", configuration->flags}});
    if (const auto &configuration = generated->schedule.configuration;
        configuration && configuration->lowering)
      entry["lowering"] = configuration->lowering->str();
    if (arguments.folder) {
      std::string path = std::filesystem::path(*arguments.folder) /
                         (std::to_string(seed) + ".mlir");
      if (llvm::sys::fs::is_regular_file(path) &&
          llvm::expectedToOptional(readFile(path)) != text)
        return llvm::createStringError(
            "'" + path +
            "' is there already, with other contents; "
            "move it, or choose another --out");
      if (llvm::Error error = writeFile(path, text, Durability::Cached))
        return error;
      entry["file"] = path;
    } else if (arguments.json) {
      entry["text"] = text;
    } else {
      llvm::outs() << (made > 0 ? "// -----\n" : "") << text;
    }
    if (arguments.json)
      programs.push_back(entry);
  }
  if (arguments.json)
    llvm::outs() << formatJson({{"programs", programs}});
  return ExitStatus::Fine;
}

} // namespace shapefuzz
