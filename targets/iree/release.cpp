#include "targets/iree/release.h"

#include "process/tool_run.h"
#include "llvm/Support/VersionTuple.h"

namespace shapefuzz::iree {

using llvm::StringRef;

namespace {

/// An op for each change of syntax between two releases.
constexpr StringRef kSyntaxSample = R"(
func.func @main(%x: tensor<4xf32>, %tiles: tensor<2x2xf32>, %cube: tensor<2x2x2xf32>, %f: f32, %i: i32) {
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<4xf32> -> tensor<2x2xf32>
  %1 = linalg.batch_reduce_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, k, m)>,
           affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (m, n)>]
         ins(%cube, %cube : tensor<2x2x2xf32>, tensor<2x2x2xf32>) outs(%tiles : tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = arith.trunci %i overflow<nsw> : i32 to i8
  %3 = math.clampf %f to [%f, %f] : f32
  %4, %5 = math.sincos %f : f32
  %6 = arith.divsi %i, %i exact : i32
  %7 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  %8 = linalg.map ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) (%in: f32, %init: f32) {
    linalg.yield %f : f32
  }
  return
})";

std::optional<IreeVersion> parseNumber(StringRef revision) {
  llvm::VersionTuple number;
  if (number.tryParse(
          revision
              .take_while([](char c) { return llvm::isDigit(c) || c == '.'; })
              .rtrim('.')) ||
      !number.getSubminor() || number.getMajor() == 0)
    return std::nullopt;
  return IreeVersion{number.getMajor(), *number.getMinor(),
                     *number.getSubminor()};
}

} // namespace

IreeVersion askForSyntax(const CompilerLibrary &library,
                         mlir::MLIRContext &context) {
  Program sample = llvm::cantFail(parseProgram(kSyntaxSample, context));
  std::string refused;
  for (IreeVersion version = {3, 14}; version.minor > 1; --version.minor) {
    std::string text = llvm::cantFail(writeForIree(*sample, version));
    if (text != refused &&
        !library.invoke({text, {}, Stop::Parsed, kQuestionLimit}).failure)
      return version;
    refused = text;
  }
  return {3, 1};
}

llvm::Expected<Release> Release::open(StringRef folder,
                                      mlir::MLIRContext &context) {
  Release release;
  if (llvm::Error error = findInstallation(folder).moveInto(release.files))
    return error;
  if (llvm::Error error = CompilerLibrary::load(release.files.library)
                              .moveInto(release.library))
    return error;
  release.number = parseNumber(release.library.revision());
  release.syntax =
      release.number ? *release.number : askForSyntax(release.library, context);
  return release;
}

std::string Release::name() const {
  return number ? "IREE " + library.revision()
                : "IREE built as " + files.compileTool;
}

bool Release::knows(StringRef flag) {
  if (!help)
    help =
        llvm::expectedToOptional(
            runTool({files.compileTool, "--help-hidden"}, "", kQuestionLimit))
            .value_or(ToolRun{})
            .output;
  std::string entry = "\n  " + nameOfFlag(flag);
  return StringRef(*help).contains(entry + " ") ||
         StringRef(*help).contains(entry + "=");
}

bool Release::describesTarget(const std::vector<std::string> &flags) const {
  InvocationResult result = library.invoke(
      {"module {}", flags, Stop::DispatchCreation, kQuestionLimit});
  return !result.failure && StringRef(result.output).contains("wgp = <");
}

std::vector<std::string> Release::targetFlagsFor(const Backend &backend) {
  if (backend.isHost())
    return {"--iree-hal-target-backends=llvm-cpu",
            "--iree-llvmcpu-target-cpu=generic"};
  std::string chip = toString(backend).str();
  std::vector<std::string> cuda = {"--iree-hal-target-device=cuda",
                                   "--iree-cuda-target=" + chip};
  if (!backend.chip && !isCuda.contains(chip))
    isCuda[chip] = describesTarget(cuda);
  if (!backend.chip && isCuda[chip])
    return cuda;
  // Asking costs as much as a short compile.
  bool rocm =
      number ? *number >= IreeVersion{3, 11, 0} : knows("--iree-rocm-target");
  return {"--iree-hal-target-device=hip",
          (rocm ? "--iree-rocm-target=" : "--iree-hip-target=") + chip};
}

bool Release::knows(const Backend &backend) {
  return backend.isHost() || isOwnChip(backend) ||
         describesTarget(targetFlagsFor(backend));
}

std::vector<std::string> Release::flagsFor(const Configuration &configuration,
                                           StringRef text) {
  std::vector<std::string> flags = targetFlagsFor(configuration.backend);
  flags.emplace_back("--iree-input-demote-f64-to-f32=false");
  if (text.contains("!torch.") && knows("--iree-torch-emit-async-entry-points"))
    flags.emplace_back("--iree-torch-emit-async-entry-points=false");
  for (const std::string &flag : configuration.flags)
    flags.push_back(flag);
  return flags;
}

llvm::Expected<std::string> Release::toGenericForm(StringRef text,
                                                   bool hasAliases) const {
  Invocation invocation{text, {kGeneric, kNoHex}, Stop::Parsed, kQuestionLimit};
  if (!hasAliases)
    invocation.flags.emplace_back(kNoAliases);
  InvocationResult parsed = library.invoke(invocation);
  if (parsed.failure)
    return llvm::createStringError(parsed.failure->text);
  return std::move(parsed.output);
}

std::string Release::toCustomForm(StringRef generic) const {
  InvocationResult parsed =
      library.invoke({generic, {}, Stop::Parsed, kQuestionLimit});
  return (parsed.failure ? generic.str() : parsed.output) + "\n";
}

std::string nameOfFlag(StringRef flag) {
  return "--" + flag.split('=').first.ltrim('-').str();
}

} // namespace shapefuzz::iree
