#pragma once

#include "core/case.h"
#include "core/trace.h"

#include <chrono>
#include <map>

namespace shapefuzz {

enum class Watch {
  /// The steps are under test: a death in one is its `crash`.
  Steps,
  /// The same, and the trace has features. A `hang` is then only a suspicion.
  Feedback,
  /// One step, in a child that may die. It notes the pattern that is running.
  Trial,
  /// The steps are known to do no harm.
  Nothing,
};

/// Whether, in a kernel's IR, what one lane of a wave does comes before another
/// lane's later ops where no barrier says so. LLVM need not keep that order,
/// but mostly does, and in machine code it is fixed.
enum class LaneOrder { Open, AsWritten };

/// How far a whole compiler goes.
enum class Reach { KernelsConfigured, KernelsLowered, Module };

/// A quick look for one bug of a whole compiler's code generation.
struct Focus {
  Reach reach = Reach::Module;
  /// For a miscompile. Of a kernel's snapshots, Target::dissect then gives only
  /// its source and what this pass last made of it.
  std::optional<std::string> pass;
};

struct CompileJob {
  Ir input;
  Schedule schedule;
  /// For one pass.
  std::chrono::seconds limit{};
  std::string function;
  /// Under the last two, a transform that declines has failed.
  Watch watch = Watch::Steps;
  /// A failure has its author, even if that takes more compiles.
  bool explainsFailure = false;
  /// A pattern to turn off, where the compiler can.
  std::optional<std::string> withoutPattern;
  /// The function returns the results of this dispatch, counted from 0 in
  /// program order. The trace then has what that should be as its last
  /// snapshot, and no code if there is no such dispatch.
  std::optional<unsigned> lastDispatch;
  std::optional<Focus> focus;
  /// For Target::dissect.
  LaneOrder laneOrder = LaneOrder::Open;
};

/// Another way to compile a case.
struct Variant {
  enum class Kind { OnHost, OnOtherChip, WithFlag };

  Kind kind;
  Schedule schedule;
  std::string flag;
};

/// Stock commands. See Judgement.
struct Commands {
  std::vector<std::string> pass;
  std::vector<std::string> compile;
  std::vector<std::string> run;
};

struct DeviceName {
  std::string name;
  bool isEmulator = false;
};

struct TargetDescription {
  /// Its name and version.
  std::string compiler;
  /// The cases that it accepts.
  CaseSpace space;
  /// What runs the code for each back end that it uses.
  std::map<Backend, DeviceName> devices;
  /// The program that runs single passes; empty for the linked MLIR.
  std::string passTool;
};

/// A compiler under test. It may kill or corrupt the calling process.
class Target {
public:
  virtual ~Target() = default;

  /// Fails if the compiler does not work at all. Other methods count on it.
  virtual llvm::Error tryOut() { return llvm::Error::success(); }

  virtual TargetDescription describe() = 0;

  /// The names of its command-line options that are no passes.
  virtual std::set<std::string> listOptions() { return {}; }

  /// The functions with a body, in their order. Fails with a plain error when
  /// the compiler does not parse the text.
  virtual llvm::Expected<std::vector<std::string>>
  listFunctions(llvm::StringRef text) = 0;

  /// Says that the functions of these programs come next, under this schedule.
  /// From then on the target may remember what the compiler has answered.
  virtual void prepare(llvm::ArrayRef<std::string> /*programs*/,
                       const Schedule & /*schedule*/,
                       std::chrono::seconds /*limit*/) {}

  /// Says that a campaign's first look at these cases comes next. The target
  /// may compile them together now.
  virtual void expect(llvm::ArrayRef<Case> /*cases*/,
                      std::chrono::seconds /*limit*/) {}

  /// Fails when the compiler does not know the step's pass or options.
  virtual llvm::Error validate(const Step &step) = 0;

  /// A case's program, which may be in any dialect that the compiler reads. If
  /// the compiler does not parse it, this or Ir::meaning is a `tool-error`.
  virtual llvm::Expected<Ir> import(const Case &tested) = 0;

  virtual Trace compile(const CompileJob &job) = 0;

  /// A hash of all that the job ends with, a failure too, and of the runtime
  /// that would run its code. Two builds that give the same are equally right.
  /// It gives nothing for a job that tests nothing.
  virtual std::optional<uint64_t> identify(const CompileJob & /*job*/) {
    return std::nullopt;
  }

  /// The same for many programs under one schedule, in far less time than one
  /// by one. A program that a step refuses gets 0. It gives none if the
  /// compiler dies.
  virtual std::vector<uint64_t>
  identifyEach(llvm::ArrayRef<std::string> /*programs*/,
               const Schedule & /*schedule*/, std::chrono::seconds /*limit*/) {
    return {};
  }

  /// A finer trace of the same job: the passes of one that gave Grain::Ends,
  /// and the rewrites of a single step. It has only the input if there is none.
  virtual Trace expand(const CompileJob &job) {
    return {job.input, Grain::Rewrites};
  }

  /// Takes apart a job whose trace has code that it does not show, for one run.
  /// For a trace that has only kernels, it makes up a call of each.
  virtual Dissection dissect(const CompileJob & /*job*/,
                             const Inputs & /*inputs*/) {
    return {.failure = {{Verdict::Unsupported, "it shows no kernels"}}};
  }

  /// The same for a program that is too large to run: each distinct call that
  /// its code makes.
  virtual llvm::Expected<std::vector<LargeCall>>
  findLargeCalls(const CompileJob & /*job*/) {
    return makeError(Verdict::Unsupported, "it shows no kernels");
  }

  /// Other ways to compile the job, which may cure a fault in `suspects`.
  virtual std::vector<Variant> variants(const CompileJob & /*job*/,
                                        llvm::ArrayRef<Dispatch> /*suspects*/) {
    return {};
  }

  /// `pass` is for the job's first step, and the others for its configuration.
  virtual Commands reproduce(const CompileJob &job) = 0;

  /// The text in MLIR's generic form, which the reducer can edit in any
  /// dialect. Fails with a plain error when the compiler does not parse and
  /// verify it.
  virtual llvm::Expected<std::string> toGenericForm(llvm::StringRef text) = 0;
};

} // namespace shapefuzz
