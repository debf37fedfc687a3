#include "tools/flags.h"

#include "tools/argument_values.h"

namespace shapefuzz {

void addDuration(
    CLI::App &app, const std::string &flag,
    const std::function<void(std::chrono::duration<double>)> &store,
    const std::string &help) {
  app.add_option_function<std::string>(
         flag,
         [flag, store](const std::string &text) {
           auto duration = parseDuration(text);
           if (!duration)
             throw CLI::ValidationError(
                 flag, "'" + text + "' is not a time like 90s, 10m or 8h");
           store(*duration);
         },
         help)
      ->type_name("TIME");
}

CLI::Option *addRepeatable(CLI::App &app, const std::string &flag,
                           std::vector<std::string> &values,
                           const std::string &help) {
  return app.add_option(flag, values, help)->allow_extra_args(false);
}

void addDevice(CLI::App &app, TargetArguments &target) {
  addChoice(app, "--device", target.device, std::vector(kDeviceChoices),
            "Where kernels run; auto takes a real GPU if there is one");
}

void addCompilers(CLI::App &app, TargetArguments &target) {
  addRepeatable(app, "--tool", target.tools,
                "The mlir-opt-like program of --target opt")
      ->type_name("PROGRAM");
  addRepeatable(
      app, "--iree", target.irees,
      "The folder of iree-compile, for --target iree (default: from PATH)")
      ->type_name("DIR");
}

void addTimeout(CLI::App &app, TargetArguments &target) {
  addDuration(
      app, "--timeout",
      [&target](auto limit) {
        target.passLimit = std::chrono::ceil<std::chrono::seconds>(limit);
      },
      "A pass that takes longer is a hang (default: 20s)");
}

void addCaseSpace(CLI::App &app, TargetArguments &target) {
  addChoice(app, "--target", target.kind, targetKinds(),
            "The compiler under test");
  std::string emulated = llvm::join(
      llvm::map_range(allBackends(),
                      [](const Backend &each) { return toString(each); }),
      ",");
  app.add_option_function<std::string>(
         "--chip",
         [&target](const std::string &name) {
           target.backend = parseBackend(name);
           if (!target.backend)
             throw CLI::ValidationError("--chip",
                                        "'" + name + "' is no chip's name");
         },
         "What to compile for; an IREE campaign varies it, and IREE also takes "
         "any other of its chips")
      ->check(CLI::Validator("{" + emulated + "}"))
      ->default_str(toString(Chip{}).str());
  CLI::Option *pipeline =
      app.add_option("--pipeline", target.pipeline,
                     "Only this pipeline of the target; doctor lists them")
          ->type_name("PIPELINE");
  app.add_option_function<std::string>(
         "--passes",
         [&target](const std::string &passes) { target.passes = passes; },
         "Only these passes: mlir-opt's flags, or a pipeline string")
      ->type_name("PASSES")
      ->excludes(pipeline);
  addCompilers(app, target);
  addRepeatable(
      app, "--tool-flag", target.toolFlags,
      "A flag that is no pass, for --tool, or with --passes for iree-opt")
      ->type_name("FLAG");
  addRepeatable(app, "--iree-flag", target.ireeFlags,
                "A flag for iree-compile: --iree-flag=--iree-opt-level=O3")
      ->type_name("FLAG");
  app.add_option_function<std::string>(
         "--lowering",
         [&target](const std::string &knobs) { target.lowering = knobs; },
         "A lowering configuration for IREE's kernels: tiles-m=2,prefetch=3")
      ->type_name("KNOBS");
}

void addTarget(CLI::App &app, TargetArguments &target) {
  addCaseSpace(app, target);
  addDevice(app, target);
  addRepeatable(
      app, "--parameters", target.parameters,
      "An archive of IREE's named parameters (default: made-up values)")
      ->type_name("[SCOPE=]FILE");
  addRepeatable(app, "--plant", target.faults,
                "Put a known fault into our own passes; doctor lists them")
      ->type_name("FAULT");
  addTimeout(app, target);
}

} // namespace shapefuzz
