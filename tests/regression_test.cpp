// Findings as their readers meet them: reproduce.sh, report, replay and keep.

#include "replay/corpus.h"
#include "tests/program_test.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using llvm::StringRef;
using testing::HasSubstr;

constexpr const char *kCorpus = SHAPEFUZZ_SOURCE_DIR "/corpus";
constexpr const char *kReleased =
    SHAPEFUZZ_SOURCE_DIR "/reports/testdata/wrong_result_campaign";
constexpr const char *kCasts = "mlir/index_cast_pair.mlir";

std::string iree(StringRef release) {
  return SHAPEFUZZ_IREE_DIR "/" + release.str() + "/bin";
}

class Findings : public ProgramTest {
protected:
  /// Writes the folder "f" as a campaign would that met this case of the
  /// corpus.
  static Finding find(StringRef name, StringRef release = "") {
    RegressionCase regression =
        llvm::cantFail(readRegressionCase(fs::path(kCorpus) / name.str()));
    TargetOptions target = regression.target;
    target.iree = release.empty() ? "" : iree(release);
    target.device = DeviceChoice::Emulator;
    for (const Expectation &expectation : regression.expectations)
      llvm::append_range(target.faults, expectation.faults);
    CaseRunner runner =
        llvm::cantFail(CaseRunner::create(target, kDefaultPassLimit));
    Case tested = regression.tested;
    tested.program = StringRef(tested.program).split("\n\n").second;
    Finding finding{.id = "f",
                    .original = {tested, runner.check(tested).judgement,
                                 runner.setupFor(tested)},
                    .reductionPending = false};
    finding.reduced = finding.original;
    fs::remove_all("f");
    llvm::cantFail(writeFinding("f", finding));
    return finding;
  }

  static void expectScript(std::vector<StringRef> environment, int status,
                           const char *words) {
    environment.insert(environment.begin(),
                       {"/usr/bin/env", "LLVM_DISABLE_SYMBOLIZATION=1"});
    environment.emplace_back("f/reproduce.sh");
    ToolRun result = execute(environment);
    EXPECT_EQ(result.status, status) << result.output << result.errors;
    EXPECT_THAT(result.output, HasSubstr(words));
  }

  /// An mlir-opt that runs `substitute` in place of the finding's pass.
  static void writeOtherTool(const Finding &finding, StringRef substitute) {
    write("other opt",
          "#!/bin/sh\nfor word; do shift\n[ \"$word\" = '" +
              finding.original.judgement.passCommand.back() +
              "' ] && word=" + substitute.str() +
              "\nset -- \"$@\" \"$word\"; done\nexec " SHAPEFUZZ_LLVM_BIN_DIR
              "/mlir-opt \"$@\"\n");
    fs::permissions("other opt", fs::perms::owner_all);
  }

  static void expectValid(StringRef schema, StringRef file) {
    std::string reports = SHAPEFUZZ_SOURCE_DIR "/reports/";
    ToolRun result =
        execute({"/usr/bin/python3", reports + "testdata/read_back.py",
                 "schema", reports + "schemas/" + schema.str(), file});
    EXPECT_EQ(result.status, 0) << result.output << result.errors;
  }

  /// Runs the command that report.json gives, and validates what both say.
  static void expectToReproduce() {
    Json stored = Json::parse(read("f/report.json"));
    ToolRun again = execute(
        {"/bin/sh", "-c",
         "cd f && " SHAPEFUZZ_BIN_DIR "/" +
             stored["reduced"]["reproduce"].get<std::string>() + " --json"});
    ASSERT_EQ(again.status, 1) << again.output << again.errors;
    for (const char *field : {"verdict", "blame", "configuration"})
      EXPECT_EQ(Json::parse(again.output)[field], stored[field]);
    write("check.json", again.output);
    expectValid("report.schema.json#check", "check.json");
    expectValid("report.schema.json", "f/report.json");
  }

  /// The case of the casts, with other expectations.
  static void writeCase(StringRef path, StringRef passes, StringRef lines) {
    write(path, llvm::formatv(R"(// shapefuzz-case: 1
// target: transforms
// passes: {0}
{1}
// input: index=300
func.func @main(%x: index) -> index {{
  %narrow = arith.index_cast %x : index to i8
  %wide = arith.index_cast %narrow : i8 to index
  return %wide : index
}
)",
                              passes, lines)
                    .str());
  }
};

TEST_F(Findings, ScriptShowsAnMlirBugUntilItIsMended) {
  for (auto [name, words] :
       {std::pair(kCasts, "result 0: expected "),
        {"mlir/forall_one_trip_order.mlir", "elements differ"},
        {"mlir/parallel_tiling_step_twice.mlir", "  argument "},
        {"mlir/expand_shape_two_dynamic_dims.mlir", "the compiler crashed"},
        {"mlir/coalescing_zero_trips.mlir", "the output does not verify"},
        {"mlir/vectorize_insert_slice_dynamic_size.mlir",
         "the output does not parse"}}) {
    SCOPED_TRACE(name);
    Finding finding = find(name);
    expectScript({}, 1, words);
    writeOtherTool(finding, "--strip-debuginfo");
    expectScript({"MLIR_OPT=./other opt"}, 0, "The bug is gone");
  }
}

TEST_F(Findings, ScriptSaysWhatItCannotTell) {
  Finding finding = find(kCasts);
  expectToReproduce();
  expectScript({"MLIR_OPT=absent"}, 3, "set MLIR_OPT");
  expectScript({"MLIR_RUNNER=absent"}, 1,
               "no stock run shows it, but the pass still makes the very IR");
  writeOtherTool(finding, "--no-such-pass");
  expectScript({"MLIR_OPT=./other opt"}, 3, "does not know the pass");
  writeOtherTool(finding, "--convert-arith-to-llvm");
  expectScript({"MLIR_OPT=./other opt"}, 0, "the results are right now");
  expectScript({"MLIR_OPT=./other opt", "MLIR_RUNNER=absent"}, 3,
               "makes other IR");
}

TEST_F(Findings, ScriptSaysWhenItNeedsOurOwnPrograms) {
  Finding finding = find("transforms/unit_dims_empty_group.mlir");
  expectScript({}, 1, "No stock tool has this pass");
  expectScript({"SHAPEFUZZ_OPT=absent"}, 3, "set SHAPEFUZZ_OPT");
  finding.reduced->judgement.passCommand.clear();
  llvm::cantFail(writeFinding("f", finding));
  expectScript({"SHAPEFUZZ=" SHAPEFUZZ_BIN_DIR "/shapefuzz"}, 1,
               "No stock tool can show this bug");
}

TEST_F(Findings, ScriptShowsAnIreeBugUntilItIsMended) {
  // Compiles another program, which has no bug.
  write("mended",
        "#!/bin/sh\necho 'func.func @main() { return }' >input.mlir\nexec " +
            iree("3.14.0") + "/iree-compile \"$@\"\n");
  fs::permissions("mended", fs::perms::owner_all);
  find("iree/combine_layout_crash.mlir", "3.14.0");
  expectScript({}, 1, "the compiler crashed");
  find("iree/unit_dims_unused_rows.mlir", "3.14.0");
  expectToReproduce();
  expectScript({}, 1, "fails with the same message");
  expectScript({"IREE_COMPILE=./mended"}, 0, "the program compiles");
  expectScript({"IREE_COMPILE=/bin/false"}, 3, "another message");

  find("iree/multi_use_fusion.mlir", "3.6.0");
  expectScript({}, 1, "The bug is there");
  expectScript({"IREE_COMPILE=" SHAPEFUZZ_IREE_DIR "/3.14.0/bin/iree-compile",
                "IREE_RUN_MODULE=" SHAPEFUZZ_IREE_DIR
                "/3.14.0/bin/iree-run-module"},
               0, "the results are right");
  expectScript({"IREE_DEVICE=absent"}, 3, "the module does not run");
}

TEST_F(Findings, IreeGetsAScalarWithoutItsType) {
  write("scalar.mlir", R"(// shapefuzz-case: 1
// target: iree
// chip: cpu
// expect: IREE 3.14.0: wrong-result
// input: 2xi32=1 2
// input: i32=7
// input: i32=-5

func.func @main(%init: tensor<2xi32>, %one: tensor<i32>, %term: i32) -> (tensor<2xi32>, tensor<2xi32>, i32) {
  %new = tensor.insert_slice %one into %init[0] [1] [1] : tensor<i32> into tensor<2xi32>
  return %init, %new, %term : tensor<2xi32>, tensor<2xi32>, i32
})");
  find((folder / "scalar.mlir").native(), "3.14.0");
  expectScript({}, 1, "result 0 at [0]: expected 1, got 7");
  EXPECT_THAT(read("f/report.md"), HasSubstr("--input=i32=7 --input=-5"));
}

TEST_F(Findings, ReplayTellsWhatChanged) {
  struct Row {
    const char *passes;
    const char *expectations;
    const char *status;
    int exit;
  };
  for (auto [passes, expectations, status, exit] : std::initializer_list<Row>{
           {"--canonicalize",
            "// expect: MLIR dev: wrong-result in canonicalize", "still fails",
            0},
           {"--cse", "// expect: MLIR 22.0.0: wrong-result", "fixed", 0},
           {"--cse", "// expect: MLIR 22.0.0: pass", "still passes", 0},
           {"--canonicalize",
            "// expect: MLIR 9.0.0: wrong-result\n// expect: MLIR 21.1.0: "
            "pass\n// expect: MLIR 100.0.0: wrong-result",
            "regressed", 1},
           {"--canonicalize", "// expect: MLIR 22.0.0: crash",
            "fails differently", 1},
           {"--cse", "// expect: MLIR 22.0.0: pass\n// function: absent",
            "no conclusion", 3},
           {"--cse",
            "// expect: MLIR 22.0.0: pass\n// target: opt\n// tool: absent-opt",
            "not run", 3}}) {
    writeCase("a.mlir", passes, expectations);
    EXPECT_EQ(json(exit, {"replay", "a.mlir"})["results"][0]["status"], status);
  }
  writeCase("b.mlir", "--cse", "// expect: MLIR 22.0.0: pass");
  write("b.mlir",
        "\xEF\xBB\xBF" + llvm::join(llvm::split(read("b.mlir"), '\n'), "\r\n"));
  ToolRun mixed = run({"replay", "."});
  EXPECT_EQ(mixed.status, 0);
  EXPECT_THAT(mixed.output,
              testing::AllOf(HasSubstr("there is no program 'absent-opt'"),
                             HasSubstr("1 still passes, 1 not run")));
}

TEST_F(Findings, ReplayTriesAgainWhatMayDependOnFreedMemory) {
  constexpr StringRef kCrash = "kill -SEGV $$";
  constexpr StringRef kInvalid =
      "case \"$*\" in *verify-each=false*) ;; *) exit 1;; esac";
  for (auto [recorded, atFirst, later, status] :
       std::initializer_list<std::array<StringRef, 4>>{
           {"invalid-ir", kCrash, kInvalid, "still fails"},
           {"invalid-ir", "true", kInvalid, "still fails"},
           {"crash", "true", kCrash, "still fails"},
           {"invalid-ir", kCrash, kCrash, "fails differently"},
           {"invalid-ir", "true", "true", "fixed"}}) {
    write("runs", "");
    writeTool(("echo >> runs; if [ $(wc -l < runs) -le 6 ]; then " + atFirst +
               "; else " + later + "; fi")
                  .str());
    writeCase("a.mlir", "--cse", ("// expect: MLIR 22.0.0: " + recorded).str());
    EXPECT_EQ(
        json(status == "fails differently",
             {"replay", "a.mlir", "--tool=./tool"})["results"][0]["status"],
        status.str())
        << recorded.str() << " after " << atFirst.str();
  }
}

TEST_F(Findings, ReplayWithAHistoryFailsOnceForEachRegression) {
  struct Night {
    const char *passes;
    const char *recorded;
    const char *status;
    int exit;
  };
  for (auto [passes, recorded, status, exit] : std::initializer_list<Night>{
           {"--canonicalize", "wrong-result", "still fails", 0},
           {"--cse", "wrong-result", "fixed", 0},
           {"--cse", "pass\n// function: absent", "no conclusion", 3},
           {"--canonicalize", "wrong-result", "still fails", 1},
           {"--canonicalize", "crash", "fails differently", 1},
           {"--canonicalize", "crash", "fails differently", 0},
           {"--cse", "pass", "still passes", 0},
           {"--canonicalize", "pass", "regressed", 1},
           {"--canonicalize", "pass", "regressed", 0}}) {
    writeCase("a.mlir", passes,
              std::string("// expect: MLIR 22.0.0: ") + recorded);
    Json result = json(
        exit, {"replay", "a.mlir", "--history=kept/my history"})["results"][0];
    EXPECT_EQ(result["status"], status);
    EXPECT_EQ(result["new"], exit == 1) << status;
  }
  std::string text = read("a.mlir");
  expectRefusal({"replay", "a.mlir", "--history=a.mlir"},
                "'a.mlir': not a history of replays");
  EXPECT_EQ(read("a.mlir"), text);
}

TEST_F(Findings, ReplayNamesTheFaultOfBadInput) {
  for (auto [lines, cause] :
       {std::pair("// expect: MLIR 22.0.0: odd", "line 4: 'odd' is neither"),
        {"// expekt: x", "'expekt: x' is no field"},
        {"", "no 'expect' line"},
        {"// shapefuzz-case: 2", "format version is 2"},
        {"// expect: MLIR 22.0.0 with x: pass", "there is no fault 'x'"}}) {
    writeCase("a.mlir", "--cse", lines);
    expectRefusal({"replay", "a.mlir"}, cause);
  }
  writeCase("a.mlir", "--cse", "// expect: MLIR 22.0.0: pass");
  expectRefusal({"replay", "a.mlir", "--tool=absent"},
                "there is no program 'absent'");
  write("a.mlir", "module {}");
  expectRefusal({"replay", "a.mlir"}, "not a regression case");
  fs::create_directory("empty");
  expectRefusal({"replay", "empty"},
                "no regression case or finding in 'empty'");
  expectRefusal({"report", "empty"}, "no campaign or finding in 'empty'");
}

TEST_F(Findings, AFindingFailsAReplayUnlessKnownOrFixed) {
  Finding finding = find(kCasts);
  EXPECT_EQ(json(1, {"replay", "f"})["counts"]["still fails"], 1);
  writeOtherTool(finding, "--cse");
  EXPECT_EQ(json(0, {"replay", "f", "--tool=./other opt"})["counts"]["fixed"],
            1);
  finding.reduced->tested.schedule.steps = {{"cse"}};
  llvm::cantFail(writeFinding("f", finding));
  EXPECT_THAT(json(1, {"replay", "f"})["results"][0]["message"],
              HasSubstr("only the unreduced case fails"));
  finding.known = {"casts", "https://example.org"};
  llvm::cantFail(writeFinding("f", finding));
  EXPECT_EQ(json(0, {"replay", "f"})["counts"]["still fails"], 1);
}

TEST_F(Findings, KeepReducesAndNeverOverwrites) {
  std::string released = std::string(kReleased) + "/findings/a11067a93e8c";
  EXPECT_EQ(json(0, {"keep", released, "--name=old"})["file"],
            "corpus/old.mlir");
  std::string kept = read("corpus/old.mlir");
  EXPECT_LT(kept.size(), read(released + "/original.mlir").size() / 2);
  EXPECT_EQ(json(0, {"replay", "corpus"})["counts"]["still fails"], 1);
  EXPECT_EQ(json(0, {"keep", released, "--name=old"})["added"], Json::array());

  Finding finding = find(kCasts);
  expectRefusal({"keep", "f", "--name=old"}, "holds another case");
  EXPECT_EQ(read("corpus/old.mlir"), kept);
  std::string file = json(0, {"keep", "f"})["file"];
  EXPECT_EQ(file, "corpus/index_cast_of_index_cast_wrong_result.mlir");
  kept = read(file);
  writeOtherTool(finding, "--cse");
  EXPECT_EQ(
      json(3, {"keep", file, "--tool=./other opt"})["unrecorded"][0]["status"],
      "fixed");
  EXPECT_EQ(read(file), kept);
  Json added = json(0, {"keep", "f", "--tool=mlir-opt-19"})["added"];
  ASSERT_EQ(added.size(), 1U);
  std::string line = "// expect: " + added[0]["compiler"].get<std::string>() +
                     ": wrong-result in " +
                     added[0]["pass"].get<std::string>() + "\n";
  EXPECT_THAT(line, HasSubstr("MLIR 19."));
  EXPECT_EQ(read(file), kept.insert(kept.find("// input"), line));
}

TEST_F(Findings, KeepRecordsAPlantedFaultBothWays) {
  find("transforms/unit_dims_empty_group.mlir");
  Json added = json(0, {"keep", "f"})["added"];
  ASSERT_EQ(added.size(), 2U);
  EXPECT_THAT(added[0]["compiler"], HasSubstr("with unit-dims-empty-group"));
  EXPECT_EQ(added[1]["verdict"], "pass");
}

TEST_F(Findings, ReportShowsOldAndNewCampaigns) {
  EXPECT_THAT(run({"report", kReleased}).output, HasSubstr("1 finding: 1 new"));
  EXPECT_EQ(json(1, {"replay", kReleased})["counts"]["still fails"], 1);
  expectValid("stats.schema.json", std::string(kReleased) + "/stats.json");

  run({"fuzz", "--plant=unit-dims-empty-group", "--target=transforms",
       "--passes=--sf-fold-reshape-unit-dims", "--runs=20", "--seed=1",
       "--out=c"});
  expectValid("stats.schema.json", "c/stats.json");
  find(kCasts);
  fs::rename("f", "c/findings/f");
  Json shown = json(0, {"report", "c", "--format=html", "-o", "page.html"});
  EXPECT_EQ(shown["statistics"]["cases"], 20);
  EXPECT_EQ(shown["findings"][0]["id"], "f");
  for (const char *part :
       {"<svg class=chart", "<table class=diff", "Which elements differ"})
    EXPECT_THAT(read("page.html"), HasSubstr(part));
  EXPECT_EQ(run({"report", "c/findings/f", "--format=markdown"}).output,
            read("c/findings/f/report.md"));
  EXPECT_THAT(run({"report", "c", "--format=junit"}).output,
              HasSubstr("<failure"));
  expectRefusal({"report", "c", "-o", "absent/page.html"}, "absent/page.html");
}

} // namespace
} // namespace shapefuzz
