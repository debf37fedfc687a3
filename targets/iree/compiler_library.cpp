#include "targets/iree/compiler_library.h"

#include "core/time_sheet.h"
#include "process/watchdog.h"
#include "llvm/Support/Regex.h"

#include <dlfcn.h>

namespace shapefuzz::iree {

using llvm::StringRef;

/// Sessions, invocations, sources, outputs, errors and operations are opaque.
using Handle = void *;
using DiagnosticHandler = void (*)(int severity, const char *text, size_t size,
                                   void *user);

// The wheels have no headers.
#define SHAPEFUZZ_IREE_API(X)                                                  \
  X(ireeCompilerGlobalInitialize, void())                                      \
  X(ireeCompilerGetRevision, const char *())                                   \
  X(ireeCompilerSetupGlobalCL, void(int, const char **, const char *, bool))   \
  X(ireeCompilerSessionCreate, Handle())                                       \
  X(ireeCompilerSourceWrapBuffer,                                              \
    Handle(Handle, const char *, const char *, size_t, bool, Handle *))        \
  X(ireeCompilerInvocationCreate, Handle(Handle))                              \
  X(ireeCompilerInvocationEnableCallbackDiagnostics,                           \
    void(Handle, int, DiagnosticHandler, void *))                              \
  X(ireeCompilerInvocationParseSource, bool(Handle, Handle))                   \
  X(ireeCompilerInvocationSetCompileFromPhase, void(Handle, const char *))     \
  X(ireeCompilerInvocationSetCompileToPhase, void(Handle, const char *))       \
  X(ireeCompilerInvocationPipeline, bool(Handle, int))                         \
  X(ireeCompilerInvocationOutputIR, Handle(Handle, Handle))                    \
  X(ireeCompilerInvocationOutputVMBytecode, Handle(Handle, Handle))            \
  X(ireeCompilerInvocationExportStealModule, Handle(Handle))                   \
  X(ireeCompilerOutputOpenFD, Handle(int, Handle *))                           \
  X(ireeCompilerOutputKeep, void(Handle))                                      \
  X(ireeCompilerOutputDestroy, void(Handle))                                   \
  X(ireeCompilerErrorGetMessage, const char *(Handle))                         \
  X(mlirOperationVerify, bool(Handle))

struct CompilerLibrary::Api {
#define SHAPEFUZZ_DECLARE(name, type) std::add_pointer_t<type> name = nullptr;
  SHAPEFUZZ_IREE_API(SHAPEFUZZ_DECLARE)
#undef SHAPEFUZZ_DECLARE
};

namespace {

/// The first byte of each message from the child. All but Error say how far it
/// has come.
enum class Event : char { Parsing, Compiling, Failed, Done, Error };

constexpr int kErrorSeverity = 2;
constexpr int kStandardPipeline = 0;
constexpr std::pair<Stop, const char *> kPhases[] = {
    {Stop::Input, "input"},
    {Stop::DispatchCreation, "dispatch-creation"},
    {Stop::ExecutableSources, "executable-sources"},
    {Stop::ExecutableConfigurations, "executable-configurations"},
    {Stop::ExecutableTargets, "executable-targets"},
    {Stop::SourcesToTargets, "executable-targets"}};

void tell(const Channel &parent, Event event, StringRef text = "") {
  parent.send(static_cast<char>(event) + text.str());
}

/// Frees nothing, as the process ends with it.
void invokeInChild(const CompilerLibrary::Api &api, const Invocation &request,
                   int outputFile, Channel parent) {
  std::vector<const char *> arguments = {"iree-compile",
                                         "--mlir-disable-threading",
                                         "--mlir-print-op-on-diagnostic=false"};
  for (const std::string &flag : request.flags)
    arguments.push_back(flag.c_str());
  api.ireeCompilerSetupGlobalCL(arguments.size(), arguments.data(), "",
                                /*installSignalHandlers=*/false);
  Handle session = api.ireeCompilerSessionCreate();
  Handle invocation = api.ireeCompilerInvocationCreate(session);
  api.ireeCompilerInvocationEnableCallbackDiagnostics(
      invocation, 0,
      [](int severity, const char *text, size_t size, void *parent) {
        if (severity == kErrorSeverity)
          tell(*static_cast<Channel *>(parent), Event::Error, {text, size});
      },
      &parent);
  auto failed = [&](Handle error) {
    if (error)
      tell(parent, Event::Error, api.ireeCompilerErrorGetMessage(error));
    return error != nullptr;
  };

  tell(parent, Event::Parsing);
  std::string text = request.text.str();
  Handle source = nullptr;
  Handle output = nullptr;
  if (failed(api.ireeCompilerOutputOpenFD(outputFile, &output)) ||
      failed(api.ireeCompilerSourceWrapBuffer(
          session, "program", text.c_str(), text.size() + 1,
          /*isNullTerminated=*/true, &source)) ||
      !api.ireeCompilerInvocationParseSource(invocation, source))
    return;

  tell(parent, Event::Compiling);
  for (auto [stop, phase] : kPhases)
    if (request.stop == stop)
      api.ireeCompilerInvocationSetCompileToPhase(invocation, phase);
  if (request.stop == Stop::SourcesToTargets)
    api.ireeCompilerInvocationSetCompileFromPhase(invocation,
                                                  "executable-sources");
  auto runPasses = [&] {
    Timed timed(Work::Passes);
    return api.ireeCompilerInvocationPipeline(invocation, kStandardPipeline);
  };
  if (request.stop != Stop::Parsed && !runPasses()) {
    // If it was the verifier that stopped the pipeline, it says the same again.
    tell(parent, Event::Failed);
    api.mlirOperationVerify(
        api.ireeCompilerInvocationExportStealModule(invocation));
    return;
  }
  if (failed(
          request.stop == Stop::Module
              ? api.ireeCompilerInvocationOutputVMBytecode(invocation, output)
              : api.ireeCompilerInvocationOutputIR(invocation, output)))
    return;
  api.ireeCompilerOutputKeep(output);
  api.ireeCompilerOutputDestroy(output);
  tell(parent, Event::Done);
}

std::string withoutLocation(StringRef diagnostic) {
  static const llvm::Regex kLocation("^([^ ]*:[0-9]+:[0-9]+|loc\\([^ ]*\\)): ");
  return kLocation.sub("", diagnostic.split('\n').first.take_front(500));
}

/// What LLVM printed before it gave up, or else the last line.
std::string causeOf(const ChildRecord &record) {
  Death death = record.death;
  for (StringRef line : llvm::split(record.printed, '\n'))
    if (line.starts_with("LLVM ERROR") || line.starts_with(kErrorOfLlvm) ||
        line.contains(": Assertion `"))
      death.lastWords = line.take_front(500);
  return death.str();
}

std::optional<VerdictError> failureOf(const ChildRecord &record) {
  std::optional<Event> reached;
  std::vector<StringRef> errors;
  std::vector<StringRef> verifierErrors;
  for (StringRef message : record.messages) {
    if (auto event = static_cast<Event>(message.front()); event != Event::Error)
      reached = event;
    else
      (reached == Event::Failed ? verifierErrors : errors)
          .push_back(message.drop_front());
  }
  if (reached == Event::Done) {
    // IREE goes on after an error of LLVM's back end, to a module that no
    // device can run.
    for (StringRef line : llvm::split(record.printed, '\n'))
      if (line.consume_front(kErrorOfLlvm))
        return {{Verdict::CompileFailure, withoutLocation(line)}};
    return std::nullopt;
  }
  if (record.death.wasKilled())
    return {{Verdict::ToolError,
             "the compiler was stopped: " + record.death.str()}};
  // The flag parser ends the process.
  if (!reached)
    return {{Verdict::ToolError,
             record.printed.empty()
                 ? record.death.str()
                 : StringRef(record.printed).split('\n').first.str()}};
  if (reached != Event::Failed && record.death.timedOut())
    return record.explain();
  if (reached != Event::Failed && !record.death.succeeded())
    return {{Verdict::Crash, causeOf(record), record.death.frames}};

  StringRef first =
      errors.empty() ? "a pass failed without a message" : errors.front();
  if (reached == Event::Parsing)
    return {{Verdict::ToolError, first.split('\n').first.str()}};
  // IREE's own error for a failed link is the same whatever the cause.
  for (StringRef line : llvm::split(record.printed, '\n'))
    if (line.starts_with("iree-lld: error: "))
      return {{Verdict::CompileFailure, line.take_front(500).str()}};
  bool fromVerifier = llvm::is_contained(verifierErrors, first);
  return {{fromVerifier ? Verdict::InvalidIr : Verdict::CompileFailure,
           withoutLocation(first)}};
}

} // namespace

Stop stopFor(Reach reach) {
  switch (reach) {
  case Reach::KernelsConfigured:
    return Stop::ExecutableConfigurations;
  case Reach::KernelsLowered:
    return Stop::ExecutableTargets;
  case Reach::Module:
    return Stop::Module;
  }
  llvm_unreachable("not a reach");
}

llvm::Expected<CompilerLibrary> CompilerLibrary::load(const std::string &path) {
  // The library holds its own LLVM, which must not bind to ours.
  void *handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
  if (!handle)
    return llvm::createStringError(llvm::Twine("cannot load IREE: ") +
                                   dlerror());
  Api api;
#define SHAPEFUZZ_LOOK_UP(name, type)                                          \
  api.name = reinterpret_cast<decltype(api.name)>(dlsym(handle, #name));       \
  if (!api.name)                                                               \
    return llvm::createStringError("'" + path + "' has no " #name);
  SHAPEFUZZ_IREE_API(SHAPEFUZZ_LOOK_UP)
#undef SHAPEFUZZ_LOOK_UP
  api.ireeCompilerGlobalInitialize();
  CompilerLibrary library;
  library.api = std::make_shared<Api>(api);
  return library;
}

std::string CompilerLibrary::revision() const {
  return api->ireeCompilerGetRevision();
}

InvocationResult CompilerLibrary::invoke(const Invocation &invocation) const {
  MemoryFile output;
  ChildRecord record = runLimited(invocation.limit, [&](Channel parent) {
    invokeInChild(*api, invocation, output.descriptor(), parent);
  });
  std::optional<VerdictError> failure = failureOf(record);
  return {output.read(), std::move(record.printed), std::move(failure)};
}

} // namespace shapefuzz::iree
