#include "core/files.h"
#include "core/tensor_text.h"
#include "process/tool_run.h"
#include "reports/campaign/figures.h"
#include "reports/issue_text.h"
#include "reports/quoting.h"
#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using llvm::StringRef;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char *kReleased =
    SHAPEFUZZ_SOURCE_DIR "/reports/testdata/wrong_result_campaign";
constexpr const char *kReleasedId = "a11067a93e8c";
constexpr const char *kSchema =
    SHAPEFUZZ_SOURCE_DIR "/reports/schemas/report.schema.json";

/// Would be markup, a command or a broken file in some format.
const std::string kNasty =
    "<marquee>]]>&amp;\"'| ``` `x` *y* [a](b) $(touch z) \\ \x1B[2J\xFF\xC3 é";
/// What a reader should see of it.
const std::string kNastyShown = "<marquee>]]>&amp;\"'| ``` `x` *y* [a](b) "
                                "$(touch z) \\ \\x1B[2J\\xFF\\xC3 é";

Tensor tensor(StringRef text) { return llvm::cantFail(parseTensor(text, {})); }

/// Every field is set, with `text` in those that come from outside.
Report fullReport(const std::string &text) {
  Inputs inputs = {tensor("2xindex=1 -2"), tensor("i4=-3"),
                   tensor("2xbf16=1.5 -inf")};
  return {{"// program " + text + "\n",
           "entry",
           {inputs},
           {"basic", {{"cse"}, {"tile", "sizes=2,3 fuse", {"func.func"}}}}},
          {.verdict = Verdict::WrongResult,
           .message = text + "\n# second line",
           .blame = Blame{.stage = Stage::Codegen,
                          .pass = text,
                          .scheduleStep = {{2, "transform.x"}},
                          .pattern = text,
                          .folder = true,
                          .codegen = {{text, text, true, false, {text}}}},
           .difference = {{"result 0", {1}, "2", "3"}},
           .inputs = inputs,
           .before = "before " + text + "\nEND\n",
           .after = "after " + text + "\n",
           .passCommand = {"/a b/it's", "--x=\\"},
           .emulatorOnly = true,
           .plantedFault = "missing-mask",
           .dispute = text,
           .declined = {text},
           .differenceMap = {{tensor("3xf32=1 2 0"),
                              {Agreement::Same, Agreement::Different,
                               Agreement::NotJudged}}},
           .frames = {text},
           .expected = {{"result 0", tensor("3xf32=1 2 0"), {0, 0.25, -1}}}},
          {"gpu", text, "gfx1100", text, {"--target=gpu", "--tool=a 'b' \\c"}}};
}

Finding fullFinding(const std::string &text) {
  Report reduced = fullReport(text);
  reduced.tested.program += "// smaller\n";
  reduced.tested.schedule = {
      .configuration = {{kHost, Depth::Dispatches, {"--a=b c"}}}};
  reduced.judgement.compileCommand = {"iree-compile", "--a=b c"};
  reduced.judgement.runCommand = {"iree-run-module"};
  reduced.judgement.compilerInput = "older " + text;
  return {.id = "abc",
          .original = fullReport(text),
          .reduced = reduced,
          .reductionPending = false,
          .count = 3,
          .seed = UINT64_MAX,
          .firstCase = 7,
          .firstSeconds = 1.5,
          .duplicateOf = "def",
          .known = {{text, "javascript:alert(1)"}}};
}

class Folder : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("shapefuzz test", made));
    root = made.c_str();
    folder = root / "finding";
  }
  void TearDown() override { fs::remove_all(root); }

  Json stored() const {
    return Json::parse(
        llvm::cantFail(readFile((folder / kReportFile).native())));
  }
  std::string put(const fs::path &name, StringRef text) const {
    llvm::cantFail(writeFile((root / name).native(), text));
    return root / name;
  }
  static ToolRun readBack(std::vector<StringRef> words) {
    words.insert(words.begin(), {"/usr/bin/python3", SHAPEFUZZ_SOURCE_DIR
                                 "/reports/testdata/read_back.py"});
    return llvm::cantFail(runTool(words, "", std::chrono::minutes(10)));
  }
  Json parse(StringRef kind, StringRef text) const {
    ToolRun run = readBack({kind, put("page", text)});
    EXPECT_EQ(run.status, 0) << run.errors;
    return Json::parse(run.output);
  }

  fs::path root;
  fs::path folder;
};

TEST_F(Folder, KeepsEveryField) {
  Finding written = fullFinding("text");
  llvm::cantFail(writeFinding(folder, written));
  Finding read = llvm::cantFail(readFinding(folder));
  EXPECT_EQ(toJson(read), toJson(written));
  EXPECT_EQ(read.original.tested, written.original.tested);
  EXPECT_EQ(read.reduced->tested, written.reduced->tested);
  EXPECT_EQ(read.original.setup.flags, written.original.setup.flags);
  EXPECT_EQ(read.original.judgement.passCommand,
            written.original.judgement.passCommand);
  for (const ReportFile &file : filesOf(read))
    EXPECT_EQ(llvm::cantFail(readFile((folder / file.name).native())),
              file.contents)
        << file.name;
  EXPECT_EQ(filesOf(read).size(), filesOf(written).size());
  EXPECT_TRUE(llvm::sys::fs::can_execute((folder / "reproduce.sh").native()));
  EXPECT_EQ(
      stored()["reduced"]["reproduce"],
      R"(shapefuzz check reduced.mlir --function=entry --target=gpu '--tool=a '\''b'\'' \c' --pipeline=dispatches )"
      "--input=@reduced-input-0.npy --input=@reduced-input-1.npy "
      "--input=@reduced-input-2.npy");
}

TEST_F(Folder, TellsNoInputsFromNoArguments) {
  for (const std::optional<Inputs> &inputs :
       {std::optional<Inputs>(), std::optional(Inputs())}) {
    Finding finding{.original = fullReport("text")};
    finding.original.judgement.inputs = inputs;
    fs::remove_all(folder);
    llvm::cantFail(writeFinding(folder, finding));
    EXPECT_EQ(llvm::cantFail(readFinding(folder)).original.judgement.inputs,
              inputs);
  }
}

TEST_F(Folder, RewritingKeepsNotesAndDropsTheOldReducedCase) {
  Finding finding = fullFinding("text");
  llvm::cantFail(writeFinding(folder, finding));
  Json json = stored();
  json["assignee"] = "me";
  put(folder / kReportFile, json.dump());
  put(folder / "notes.txt", "mine");
  finding.known.reset();
  finding.reduced->judgement.after.clear();
  finding.reduced->judgement.inputs->pop_back();
  llvm::cantFail(writeFinding(folder, finding));
  llvm::cantFail(raiseCount(folder, 2));
  EXPECT_EQ(stored()["assignee"], "me");
  EXPECT_EQ(stored()["count"], 5);
  EXPECT_FALSE(stored().contains("known"));
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
  EXPECT_FALSE(fs::exists(folder / "reduced-after.mlir"));
  EXPECT_FALSE(fs::exists(folder / "reduced-input-2.npy"));
}

TEST_F(Folder, OfTheFirstReleaseOpensWhole) {
  fs::path released = fs::path(kReleased) / "findings" / kReleasedId;
  fs::copy(released, folder);
  Json old = stored();
  Finding finding = llvm::cantFail(readFinding(folder));
  EXPECT_TRUE(finding.reductionPending);
  EXPECT_THAT(finding.original.setup.flags, ElementsAre("--target=transforms"));
  EXPECT_EQ(finding.original.tested.runs.at(0).at(6).type.str(), "index");

  fs::remove_all(folder);
  llvm::cantFail(writeFinding(folder, finding));
  EXPECT_EQ(llvm::cantFail(readFinding(folder)).original.tested,
            finding.original.tested);
  Json now = stored();
  for (const auto &field : old.items())
    EXPECT_EQ(now[field.key()], field.value()) << field.key();
  for (const fs::directory_entry &entry : fs::directory_iterator(released))
    if (const fs::path &file = entry.path(); file.extension() == ".mlir")
      EXPECT_EQ(llvm::cantFail(readFile((folder / file.filename()).native())),
                llvm::cantFail(readFile(file.native())));
  EXPECT_EQ(llvm::cantFail(readFile((folder / "reduced.mlir").native())),
            finding.original.tested.program);
}

TEST_F(Folder, ThatIsDamagedGetsItsCauseNamed) {
  struct Damage {
    const char *file;
    /// A patch for report.json, or the file's new text, or null to remove it.
    const char *change;
    const char *cause;
  };
  for (auto [file, change, cause] : std::initializer_list<Damage>{
           {kReportFile, R"({"format_version": 2})",
            "format version is 2, and this release reads 1"},
           {kReportFile, R"({"verdict": "odd"})", "unknown value \"odd\""},
           {kReportFile, R"({"blame": null})", "'blame' not found"},
           {kReportFile, R"({"count": -1})", "'count' is no natural number"},
           {kReportFile, R"({"passes": "a("})", "unbalanced '('"},
           {kReportFile, R"({"reduced": 5})", "report.json"},
           {kReportFile, "[]", "not a report"},
           {kReportFile, nullptr, "report.json': it is missing"},
           {"original.mlir", nullptr, "original.mlir is missing"},
           {"reduced-input-1.npy", nullptr, "reduced-input-1.npy is missing"},
           {"input-0.npy", "1,2", "input-0.npy: not a .npy file"},
           {"expected.json", "{", "expected.json: "},
           {"expected.json",
            R"({"difference_map": {"expected": "2xi8=1", "elements": "x"}})",
            "does not fit its shape"}}) {
    fs::remove_all(folder);
    llvm::cantFail(writeFinding(folder, fullFinding("text")));
    if (!change) {
      fs::remove(folder / file);
    } else if (StringRef(file) == kReportFile) {
      Json json = stored();
      json.merge_patch(Json::parse(change));
      put(folder / file, json.dump());
    } else {
      put(folder / file, change);
    }
    EXPECT_THAT(toString(readFindings(root).takeError()),
                testing::AllOf(HasSubstr(folder.native()), HasSubstr(cause)));
  }
}

TEST_F(Folder, FitsTheSchemaUnlessBroken) {
  Finding finding = fullFinding(kNasty);
  std::string text = formatJson(toJson(finding));
  ToolRun valid = readBack(
      {"schema", kSchema, put("full.json", text),
       std::string(kReleased) + "/findings/" + kReleasedId + "/report.json"});
  EXPECT_EQ(valid.status, 0) << valid.output << valid.errors;

  std::vector<std::string> files;
  for (const char *patch :
       {R"({"verdict": "odd"})", R"({"blame": null})",
        R"({"blame": {"stage": "late"}})", R"({"count": "3"})",
        R"({"reproduce": null})", R"({"passes": null})",
        R"({"format_version": 2})", R"({"surprise": 1})",
        R"({"known": {"link": null}})", R"({"reduced": {"compiler": null}})",
        R"({"verdict": "index-mismatch"})"}) {
    Json json = Json::parse(text);
    json.merge_patch(Json::parse(patch));
    files.push_back(put(std::to_string(files.size()), json.dump()));
  }
  std::vector<StringRef> words = {"schema", kSchema};
  llvm::append_range(words, files);
  ToolRun broken = readBack(words);
  EXPECT_EQ(StringRef(broken.output).count('\n'), files.size())
      << broken.errors;
  EXPECT_THAT(broken.output, Not(HasSubstr(" valid\n")));
}

TEST_F(Folder, OutsideTextStaysTextInEveryForm) {
  Finding known = fullFinding(kNasty);
  Finding fresh{.id = kNasty, .original = fullReport(kNasty)};
  CampaignReport report{kNasty,
                        Statistics{},
                        groupFindings({known, fresh}),
                        {{.original = {{}, {Verdict::Unsupported, kNasty}}}}};
  for (const auto &[kind, text] : {std::pair("html", formatHtml(report)),
                                   {"xml", formatJunit(report)},
                                   {"markdown", formatMarkdown(report)},
                                   {"markdown", formatIssue(known)}}) {
    SCOPED_TRACE(text);
    Json page = parse(kind, text);
    EXPECT_THAT(page["elements"],
                Not(Contains(testing::AnyOf("marquee", "em", "a"))));
    std::string shown = page["text"];
    EXPECT_GE(StringRef(shown).count(kNastyShown), 3U);
    EXPECT_EQ(StringRef(shown).count(kNastyShown),
              StringRef(shown).count("marquee"));
    EXPECT_THAT(shown, HasSubstr("\n# second line"));
  }
  for (const std::string &text :
       {formatText(report), formatText(fresh.original)}) {
    EXPECT_THAT(text, HasSubstr(kNastyShown));
    EXPECT_THAT(text, Not(HasSubstr("\x1B")));
  }
}

TEST_F(Folder, OutsideTextStaysTextInTheScript) {
  Finding finding{.original = fullReport(kNasty + "\ntouch z")};
  finding.original.judgement.passCommand = {"/bin/false", kNasty};
  llvm::cantFail(writeFinding(folder, finding));
  fs::path work = root / "work";
  ToolRun run = llvm::cantFail(
      runTool({(folder / "reproduce.sh").native(), work.native()}, "",
              std::chrono::minutes(10)));
  EXPECT_EQ(run.status, 3) << run.output << run.errors;
  EXPECT_EQ(llvm::cantFail(readFile((work / "input.mlir").native())),
            finding.original.judgement.before);
  EXPECT_FALSE(fs::exists(work / "z") || fs::exists("z"));
}

TEST(Quoting, TheShellGivesTheWordsBack) {
  std::vector<std::string> words = {kNasty, "",  "a b",      "\n",
                                    "~",    "*", "plain-1.0"};
  EXPECT_EQ(splitShellCommand(shellCommand(words)), words);
  ToolRun run = llvm::cantFail(
      runTool({"/bin/sh", "-c", "printf '%s,' " + shellCommand(words)}, "",
              std::chrono::minutes(10)));
  EXPECT_EQ(run.output, llvm::join(words, ",") + ",");
}

TEST(Issue, HasHonestMarksAndNoLocalPaths) {
  Finding finding{.original = fullReport("sf-tile")};
  EXPECT_THAT(formatIssue(finding),
              testing::AllOf(
                  HasSubstr("(planted)"), HasSubstr("(disputed)"),
                  HasSubstr("(emulator only)"), HasSubstr("(not reduced)"),
                  HasSubstr("result 0: 3xf32=1 2~"), Not(HasSubstr("/a b/"))));
  finding.original.judgement.plantedFault.reset();
  EXPECT_THAT(formatIssue(finding), HasSubstr("(own pass)"));
}

Finding plain(const char *id, Verdict verdict,
              std::optional<std::string> duplicateOf = std::nullopt) {
  return {.id = id,
          .original = {{}, {verdict, "", Blame{}}},
          .duplicateOf = std::move(duplicateOf)};
}

TEST_F(Folder, CampaignPutsNewBugsFirstAndFoldsDuplicates) {
  Finding known = plain("known", Verdict::WrongResult);
  known.known = {"name", "https://example.org/1"};
  CampaignReport report{
      .bugs = groupFindings({known, plain("crash", Verdict::Crash),
                             plain("wrong", Verdict::WrongResult),
                             plain("twice", Verdict::Crash, "once"),
                             plain("once", Verdict::Crash, "crash"),
                             plain("orphan", Verdict::Hang, "absent"),
                             plain("ring", Verdict::Race, "ring")})};
  EXPECT_THAT(llvm::map_to_vector(
                  report.bugs, [](const Bug &bug) { return bug.finding.id; }),
              ElementsAre("wrong", "crash", "orphan", "ring", "known"));
  EXPECT_EQ(report.bugs[1].cases(), 3U);
  EXPECT_EQ(report.headline(), "5 findings: 4 new, 1 known");
  Json junit = parse("xml", formatJunit(report));
  EXPECT_THAT(junit["elements"], testing::AllOf(Contains("failure").Times(4),
                                                Contains("skipped").Times(3)));
  EXPECT_THAT(junit["attributes"],
              testing::IsSupersetOf({"tests=7", "failures=4", "skipped=3"}));
  Json page = parse("html", formatHtml(report));
  for (const std::string attribute : page["attributes"])
    if (StringRef(attribute).starts_with("href=") ||
        StringRef(attribute).starts_with("src="))
      EXPECT_EQ(attribute, "href=https://example.org/1");
}

TEST(Figures, DiffTellsChangesFromNewNumbers) {
  std::string html = drawDiff("%0 = a\n%1 = b %0\nreturn\n",
                              "%0 = a\n%1 = new\n%2 = b %1\nreturn\n");
  EXPECT_THAT(html, HasSubstr("<td>1<td>%0 = a<td>1<td>%0 = a"));
  EXPECT_THAT(html, HasSubstr("<td class=none><td>2<td class=added>%1 = new"));
  EXPECT_THAT(html, HasSubstr("<td class=renamed>%2 = b %1"));
  std::string same = llvm::join(std::vector<std::string>(5000, "same"), "\n");
  EXPECT_THAT(drawDiff(same + "\nold", same + "\nnew"),
              HasSubstr("4996 unchanged lines"));
}

/// With only the last element wrong.
std::string pictureOf(const Shape &shape) {
  DifferenceMap map{{.shape = shape},
                    std::vector(*countElements(shape), Agreement::Same)};
  map.elements.back() = Agreement::Different;
  return drawDifferenceMap("result 0", map);
}

TEST(Figures, OneWrongElementShowsAtAnyRankAndSize) {
  for (const auto &[shape, cell, panels] :
       std::initializer_list<std::tuple<Shape, const char *, size_t>>{
           {{}, "M0 0", 1},
           {{33}, "M0 1", 1},
           {{3, 1, 5, 1}, "M4 2", 1},
           {{2, 3, 4, 5}, "M4 3", 6},
           {{960, 1920}, "M95 95", 1},
           {{96, 10, 2, 2}, "M1 1", 48}}) {
    std::string html = pictureOf(shape);
    EXPECT_THAT(
        html, HasSubstr("class=wrong d=\"" + std::string(cell) + "h1v1h-1z\""));
    EXPECT_EQ(StringRef(html).count("<svg"), panels);
    EXPECT_EQ(StringRef(html).count("class=wrong d=\"\""), panels - 1);
    EXPECT_LT(html.size(), 30000U);
  }
}

} // namespace
} // namespace shapefuzz
