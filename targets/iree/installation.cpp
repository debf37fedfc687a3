#include "targets/iree/installation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <filesystem>

namespace shapefuzz::iree {

using llvm::StringRef;
using std::filesystem::path;
namespace fs = llvm::sys::fs;

namespace {

constexpr const char *kLibrary = "libIREECompiler.so";
constexpr const char *kWheelCompiler = "iree/compiler/_mlir_libs";
constexpr const char *kHowToGet =
    "to get a release, run 'python3 -m venv iree && iree/bin/pip install "
    "iree-base-compiler iree-base-runtime', and give --iree iree/bin";

bool holds(const path &folder, const char *file) {
  return fs::exists((folder / file).string());
}

/// Where the wheels are whose wrappers are in `bin`.
std::vector<path> packageFolders(const path &bin) {
  path prefix = bin.parent_path();
  std::vector<path> folders = {prefix};
  std::error_code error;
  for (fs::directory_iterator python((prefix / "lib").string(), error), end;
       !error && python != end; python.increment(error))
    for (const char *packages : {"site-packages", "dist-packages"})
      folders.push_back(path(python->path()) / packages);
  return folders;
}

std::optional<Installation> layoutAround(const path &tools) {
  auto in = [](const path &library, const path &compiler, const path &runtime) {
    return Installation{library / kLibrary, compiler / "iree-compile",
                        compiler / "iree-opt", runtime / "iree-run-module"};
  };
  if (holds(tools, kLibrary))
    return in(tools, tools,
              holds(tools, "iree-run-module")
                  ? tools
                  : tools.parent_path().parent_path() / "_runtime_libs");
  for (const char *libraries : {"lib", "lib64"})
    if (path folder = tools.parent_path() / libraries; holds(folder, kLibrary))
      return in(folder, tools, tools);
  for (const path &packages : packageFolders(tools))
    if (holds(packages / kWheelCompiler, kLibrary))
      return layoutAround(packages / kWheelCompiler);
  return std::nullopt;
}

} // namespace

llvm::Expected<Installation> findInstallation(StringRef folder) {
  llvm::ErrorOr<std::string> compiler =
      folder.empty() ? llvm::sys::findProgramByName("iree-compile")
                     : (path(folder.str()) / "iree-compile").string();
  llvm::SmallString<256> real;
  if (!compiler || fs::real_path(*compiler, real))
    return llvm::createStringError(
        (folder.empty()
             ? "there is no IREE: no iree-compile is on PATH"
             : "--iree: there is no iree-compile in '" + folder.str() + "'") +
        "; " + kHowToGet);
  path tools = path(real.str().str()).parent_path();
  std::optional<Installation> found = layoutAround(tools);
  if (!found)
    return llvm::createStringError(
        "the iree-compile in '" + tools.string() + "' has no " + kLibrary +
        " beside it, in ../lib or in a wheel; " + kHowToGet);
  if (!fs::can_execute(found->runTool))
    return llvm::createStringError(
        "there is no '" + found->runTool +
        "': install iree-base-runtime, or build iree-run-module");
  return *found;
}

} // namespace shapefuzz::iree
