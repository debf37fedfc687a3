#include "targets/iree/iree_target.h"

#include "targets/iree/configurations.h"
#include "targets/iree/iree_compiler.h"
#include "targets/opt/opt_target.h"

namespace shapefuzz {

using llvm::Expected;
using std::chrono::seconds;

namespace {

class IreeTarget : public Target {
public:
  IreeTarget(iree::IreeCompiler iree, std::vector<Backend> backends,
             std::vector<std::string> pinnedFlags)
      : iree(std::move(iree)), backends(std::move(backends)),
        pinnedFlags(std::move(pinnedFlags)) {}

  CaseSpace accepts() const override {
    iree::Release release = iree.release;
    return caseSpaceOf(release, backends, pinnedFlags);
  }

  llvm::Error validate(const Step &step) override {
    Expected<Target &> tool = opt();
    return tool ? tool->validate(step) : tool.takeError();
  }

  llvm::Error apply(const Step &step, Program &program,
                    seconds limit) override {
    Expected<Target &> tool = opt();
    return tool ? tool->apply(step, program, limit) : tool.takeError();
  }

  WholeCompiler *wholeCompiler() override { return &iree; }
  Expected<std::string> toGenericForm(llvm::StringRef text,
                                      seconds limit) override {
    return iree.toGenericForm(text, limit);
  }
  std::string compiler() const override { return iree.release.name(); }
  std::vector<std::string> commandFor(const Step &step) const override {
    return iree.passCommand(step);
  }

private:
  /// Most workers never run a single pass, and starting iree-opt takes time.
  Expected<Target &> opt() {
    if (!optTarget)
      if (llvm::Error error =
              createOptTarget(iree.release.files.optTool).moveInto(optTarget))
        return error;
    return *optTarget;
  }

  iree::IreeCompiler iree;
  std::vector<Backend> backends;
  std::vector<std::string> pinnedFlags;
  std::unique_ptr<Target> optTarget;
};

/// Each needs a device. `--device hip` keeps to the chips that are there.
Expected<std::vector<Backend>> chooseBackends(iree::IreeCompiler &iree,
                                              const TargetOptions &options) {
  std::vector<Backend> backends = {Backend::Gfx942,  Backend::Gfx942,
                                   Backend::Gfx942,  Backend::Gfx1100,
                                   Backend::Gfx1100, Backend::Cpu};
  if (options.backend)
    backends = {*options.backend};
  std::string whyNot;
  std::erase_if(backends, [&](Backend backend) {
    llvm::Error error = iree.runnerFor(backend).takeError();
    if (!error)
      return false;
    whyNot = toString(std::move(error));
    return true;
  });
  if (!whyNot.empty() &&
      (options.device != DeviceChoice::Hip || llvm::none_of(backends, chipOf)))
    return llvm::createStringError(whyNot);
  return backends;
}

} // namespace

Expected<std::unique_ptr<Target>> createIreeTarget(const TargetOptions &options,
                                                   mlir::MLIRContext &context) {
  if (options.passes) {
    Expected<iree::Installation> files = iree::findInstallation(options.iree);
    return files ? createOptTarget(files->optTool) : files.takeError();
  }
  Expected<iree::Release> release = iree::Release::open(options.iree, context);
  if (!release)
    return release.takeError();
  iree::IreeCompiler iree(std::move(*release), options.device);
  Expected<std::vector<Backend>> backends = chooseBackends(iree, options);
  if (!backends)
    return backends.takeError();
  if (llvm::Error error =
          validateFlags(iree.release, backends->front(), options.ireeFlags))
    return error;
  return std::make_unique<IreeTarget>(std::move(iree), std::move(*backends),
                                      options.ireeFlags);
}

} // namespace shapefuzz
