// The checker against a compiler that exists only here, and has no code but a
// table of what each of its passes gives.

#include "check/case_runner.h"
#include "core/tensor_text.h"
#include "oracle/interpreter/interpreter.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using llvm::StringRef;
using testing::ElementsAre;
using testing::HasSubstr;

/// Each form of a program is the op that it applies to its argument and itself.
/// The original has "addi".
std::string programOf(StringRef form) {
  if (form == "shift")
    return "func.func @main(%x: i32) -> i32 { %one = arith.constant 1 : i32\n"
           "%r = arith.shli %x, %one : i32\n return %r : i32 }";
  return llvm::formatv("func.func @main(%x: i32) -> i32 {{ %r = arith.{0} %x, "
                       "%x : i32\n return %r : i32 }",
                       form);
}

/// A pass is named for the form that it gives, or is "unreadable" or "refuse".
/// Its options are the forms after each of its rewrites. A configuration has
/// the passes as its flags, and then "code=FORM" for the machine code of a GPU.
class FakeTarget : public Target {
public:
  llvm::Expected<std::vector<std::string>> listFunctions(StringRef) override {
    return std::vector<std::string>();
  }
  explicit FakeTarget(mlir::MLIRContext &context) : context(context) {}

  TargetDescription describe() override { return {"Fake 1.0"}; }
  llvm::Error validate(const Step &) override { return llvm::Error::success(); }
  llvm::Expected<std::string> toGenericForm(StringRef text) override {
    return text.str();
  }
  llvm::Expected<Ir> import(const Case &tested) override {
    return irOf(tested.program);
  }

  Trace compile(const CompileJob &job) override {
    if (!job.schedule.configuration) {
      Trace trace(job.input, Grain::Passes);
      for (auto [position, step] : llvm::enumerate(job.schedule.steps))
        add(trace, {.step = step, .position = position});
      return trace;
    }
    const Configuration &configuration = *job.schedule.configuration;
    Trace passes = expand(job);
    Trace trace(job.input, Grain::Ends);
    trace.failure = passes.failure;
    if (trace.failure || job.lastDispatch > 1U)
      return trace;
    // The second of two dispatches is the one that a GPU gets wrong.
    Ir code = passes.last().native() ? passes.last() : job.input;
    for (StringRef flag : configuration.flags)
      if (flag.consume_front("code=") && configuration.backend != kHost &&
          job.lastDispatch != 0U)
        code = irOf(flag);
    trace.code = {.call = std::bind_front(call, code),
                  .lastPass = "link",
                  .dispatches = {{"first"}, {"second", "Tiling"}},
                  .runsOn = configuration.backend == kHost ? RunsOn::Host
                                                           : RunsOn::Emulator};
    if (job.lastDispatch)
      trace.code->dispatches = {trace.code->dispatches[*job.lastDispatch]};
    return trace;
  }

  Trace expand(const CompileJob &job) override {
    Trace trace(job.input,
                job.schedule.configuration ? Grain::Pipeline : Grain::Cutoffs);
    if (job.schedule.configuration) {
      for (const std::string &flag : job.schedule.configuration->flags)
        if (!flag.starts_with("code="))
          add(trace, {{flag}});
    } else if (StringRef options = job.schedule.steps.front().options;
               !options.empty()) {
      for (StringRef form : llvm::split(options, ' '))
        trace.snapshots.push_back(
            {{.pattern = "Makes_" + form.str()}, irOf(form)});
    }
    return trace;
  }

  std::vector<Variant> variants(const CompileJob &job,
                                llvm::ArrayRef<Dispatch>) override {
    if (!job.schedule.configuration)
      return {};
    std::vector<Variant> all = {
        {Variant::Kind::OnHost, job.schedule},
        {Variant::Kind::WithFlag, job.schedule, "code=addi"},
        {Variant::Kind::WithFlag, job.schedule, "code=subi"}};
    all[0].schedule.configuration->backend = kHost;
    for (Variant &variant : llvm::drop_begin(all))
      variant.schedule.configuration->flags.push_back(variant.flag);
    return all;
  }

  Commands reproduce(const CompileJob &job) override {
    if (job.schedule.configuration)
      return {.compile = {"fake-compile",
                          toString(job.schedule.configuration->backend).str()}};
    return {.pass = {"fake-opt", job.schedule.steps.front().pass}};
  }

private:
  Ir irOf(StringRef form) const {
    if (form == "unreadable")
      return Ir::opaque("it is in a dialect of its own");
    return Ir(llvm::cantFail(parseProgram(programOf(form), context)));
  }

  void add(Trace &trace, const Author &author) const {
    if (author.step.pass == "refuse")
      trace.failure = {{Verdict::CompileFailure, "no"}, author};
    else if (!trace.failure)
      trace.snapshots.push_back({author, irOf(author.step.pass)});
  }

  static llvm::Expected<std::vector<ModuleResult>>
  call(const Ir &code, mlir::func::FuncOp, const Inputs &inputs,
       llvm::ArrayRef<KernelBindings>) {
    return std::vector<ModuleResult>{
        {llvm::cantFail(evaluate(lookupFunction(code.native(), "main"), inputs))
             .results.front()
             .tensor}};
  }

  mlir::MLIRContext &context;
};

const TargetKind kFakeTarget{
    .name = "fake",
    .create = [](const TargetOptions &, mlir::MLIRContext &context)
        -> llvm::Expected<std::unique_ptr<Target>> {
      return std::make_unique<FakeTarget>(context);
    }};

Outcome check(const Schedule &schedule, StringRef input = "i32=5") {
  targetKinds() = {&kFakeTarget};
  CaseRunner runner = llvm::cantFail(CaseRunner::create(
      llvm::cantFail(parseFlags({"--target=fake"})), std::chrono::seconds(60)));
  return runner.check(
      {"addi", "main", {{llvm::cantFail(parseTensor(input, {}))}}, schedule});
}

Judgement checkPasses(StringRef passes, StringRef input = "i32=5") {
  return check(llvm::cantFail(Schedule::parse(passes)), input).judgement;
}

Judgement checkPipeline(std::vector<std::string> flags,
                        StringRef input = "i32=5") {
  return check({.configuration = Configuration{.flags = std::move(flags)}},
               input)
      .judgement;
}

TEST(FakeCompiler, PassesAndIsProved) {
  Judgement judgement = checkPasses("shift,addi");
  EXPECT_EQ(judgement.verdict, Verdict::Pass);
  EXPECT_TRUE(judgement.proved);
}

TEST(FakeCompiler, TheFirstWrongPassIsBlamedThoughALaterOneHidesIt) {
  Judgement judgement = checkPasses("shift,muli,addi");
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(judgement.blame->pass, "muli");
  EXPECT_THAT(judgement.before, HasSubstr("arith.shli"));
  EXPECT_THAT(judgement.passCommand, ElementsAre("fake-opt", "muli"));
}

TEST(FakeCompiler, TheFirstWrongRewriteIsBlamed) {
  EXPECT_EQ(checkPasses("muli{shift addi subi muli}").blame->pattern,
            "Makes_subi");
  EXPECT_EQ(checkPasses("muli{shift unreadable muli}").blame->pattern,
            std::nullopt);
}

TEST(FakeCompiler, WhatCannotBeReadWidensTheBlame) {
  for (const Judgement &judgement :
       {checkPasses("shift,unreadable,muli"),
        checkPipeline({"shift", "unreadable", "muli"})}) {
    ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
    EXPECT_EQ(judgement.blame->pass, std::nullopt);
    EXPECT_THAT(judgement.blame->between,
                testing::Optional(ElementsAre("unreadable", "muli")));
  }
  EXPECT_EQ(checkPasses("unreadable").verdict, Verdict::Unsupported);
}

TEST(FakeCompiler, TheProverJudgesAnyTrace) {
  // On this input a product is the sum.
  for (const Judgement &judgement :
       {checkPasses("shift,muli", "i32=2"),
        checkPipeline({"shift", "muli"}, "i32=2")}) {
    ASSERT_EQ(judgement.verdict, Verdict::IndexMismatch);
    EXPECT_EQ(judgement.blame->pass, "muli");
  }
}

TEST(FakeCompiler, APipelineIsCountedByItsPassesAndItsCodeIsNeverProved) {
  Outcome outcome = check({.configuration = Configuration{.flags = {"shift"}}});
  EXPECT_EQ(outcome.judgement.verdict, Verdict::Pass);
  EXPECT_EQ(outcome.measurements.passes.at("shift").proved, 1U);
  EXPECT_FALSE(outcome.judgement.proved);
}

TEST(FakeCompiler, AWrongPassOfAPipelineIsShownOnTheHost) {
  Judgement judgement = checkPipeline({"shift", "muli"});
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(judgement.blame->pass, "muli");
  EXPECT_THAT(judgement.compileCommand, ElementsAre("fake-compile", "cpu"));
}

TEST(FakeCompiler, WrongCodeIsBlamedOnItsDispatchWithWhatCuresIt) {
  Judgement judgement = checkPipeline({"shift", "code=muli"});
  ASSERT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_TRUE(judgement.emulatorOnly);
  ASSERT_TRUE(judgement.blame->codegen);
  const CodegenEvidence &evidence = *judgement.blame->codegen;
  EXPECT_EQ(evidence.dispatch, "second");
  EXPECT_EQ(evidence.pipeline, "Tiling");
  EXPECT_EQ(evidence.cpuIsRight, true);
  EXPECT_THAT(evidence.hiddenBy, ElementsAre("code=addi"));
  EXPECT_THAT(checkPipeline({"unreadable", "code=muli"}).blame->between,
              testing::Optional(ElementsAre("unreadable", "link")));
}

TEST(FakeCompiler, AFailureIsBlamedOnlyOnARightProgram) {
  EXPECT_EQ(checkPipeline({"shift", "refuse"}).blame->pass, "refuse");
  Judgement judgement = checkPipeline({"muli", "refuse"});
  EXPECT_EQ(judgement.verdict, Verdict::WrongResult);
  EXPECT_EQ(judgement.blame->pass, "muli");
}

} // namespace
} // namespace shapefuzz
