// No command destroys a user's file, and a damaged one stops no campaign.

#include "tests/campaign_test.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char *kNarrowing = R"(func.func @main(%x: index) -> index {
  %narrow = arith.index_cast %x : index to i8
  %wide = arith.index_cast %narrow : i8 to index
  return %wide : index
})";

class LostData : public CampaignTest {
protected:
  void SetUp() override {
    CampaignTest::SetUp();
    fs::copy(SHAPEFUZZ_SOURCE_DIR "/tests/testdata/invalid_ir_campaign", "out",
             fs::copy_options::recursive);
    write("a.mlir", kNarrowing);
  }
  static ToolRun resume() {
    return run({"fuzz", "--target=transforms", "--passes=--cse", "--runs=8",
                "--seed=1", "--out=out"});
  }
  const fs::path finding = fs::path("out/findings") / kReleasedId;
};

TEST_F(LostData, OutputGoesThroughLinksAndPipesAndKeepsItsMode) {
  write("shared.txt", "old");
  fs::permissions("shared.txt", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("shared.txt", "link");
  fs::create_symlink("later.txt", "dangling");
  std::string text = run({"report", "out"}).output;
  for (const char *link : {"link", "dangling"}) {
    EXPECT_EQ(run({"report", "out", "-o", link}).status, 0);
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(read(link), text);
  }
  EXPECT_EQ(fs::status("shared.txt").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(
      shell(
          R"(mkfifo pipe; cat pipe & "$1" report out -o pipe; wait; [ -p pipe ] &&
                     "$1" report out -o /dev/stdout)")
          .output,
      text + text);
}

TEST_F(LostData, NoCommandOverwritesItsInput) {
  for (const fs::path &file :
       {fs::path("out/stats.json"), finding / "original.mlir"})
    expectRefusal({"report", "out", "-o", file.native()}, file.c_str());
  for (const char *command : {R"("$1" reduce - $flags <a.mlir)",
                              R"(cat a.mlir | "$1" reduce - $flags)"}) {
    ToolRun refused = shell(
        std::string(
            "flags='--target=transforms --passes=--canonicalize -o a.mlir';") +
        command);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("a.mlir would overwrite"));
  }
  EXPECT_EQ(read("a.mlir"), kNarrowing);
  json(0, {"eval", "a.mlir", "--input=300", "--output=@x.npy"});
  expectRefusal({"eval", "a.mlir", "--input=@x.npy", "--output=@x.npy"},
                "x.npy would");
}

TEST_F(LostData, GenAndFuzzLeaveAUsersFilesAlone) {
  json(0, {"gen", "--seed=1", "--out=programs"});
  json(0, {"gen", "--seed=1", "--out=programs"});
  write("programs/1.mlir", "mine");
  expectRefusal({"gen", "--seed=1", "--out=programs"}, "programs/1.mlir");
  EXPECT_EQ(read("programs/1.mlir"), "mine");

  fs::create_directory("out/.draft");
  write("out/.draft/notes.txt", "mine");
  expectRefusal({"fuzz", "--runs=1", "--out=out"}, "out/.draft/notes.txt");
  EXPECT_EQ(read("out/.draft/notes.txt"), "mine");
}

TEST_F(LostData, WhatIsDamagedIsSetAside) {
  std::string program = read(finding / "original.mlir");
  write((finding / "report.json").native(), "");
  write("out/stats.json", "{\"cases\": 1");
  EXPECT_THAT(run({"report", "out"}).errors,
              HasSubstr("report.json': not a report: it is empty"));
  ToolRun resumed = resume();
  EXPECT_EQ(resumed.status, 0) << resumed.errors;
  EXPECT_THAT(resumed.errors,
              HasSubstr("set aside as 'out/damaged/stats.json'"));
  EXPECT_EQ(
      read(fs::path("out/damaged/findings") / kReleasedId / "original.mlir"),
      program);
}

TEST_F(LostData, ALaterFormatIsNoDamage) {
  write((finding / "report.json").native(), "{\"format_version\": 99}");
  EXPECT_EQ(resume().status, 2);
  EXPECT_FALSE(fs::exists("out/damaged"));
}

TEST_F(LostData, AFindingIsSyncedBeforeItAppears) {
  shell(
      R"(strace -y -o calls -e 'trace=fsync,/^rename' "$@" --runs=120 --seed=1 \
             --no-reduce --out=new)");
  std::string calls = read("calls");
  size_t appears = calls.find(".draft\", \"new/findings/");
  ASSERT_NE(appears, std::string::npos) << calls;
  for (const char *file :
       {"/.draft/original.mlir", "/.draft/report.json", "/.draft>"})
    EXPECT_THAT(calls.substr(0, appears),
                testing::ContainsRegex(std::string("fsync[^\n]*") + file));
  EXPECT_THAT(calls.substr(appears), HasSubstr("/new/findings>)"));
}

TEST_F(LostData, ALockThatCannotBeTakenNamesItsCause) {
  ToolRun refused = shell(R"(strace -o /dev/null -P "$PWD/out/.lock" \
      -e inject=fcntl:error=ENOLCK "$@" --runs=1 --out="$PWD/out")");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.errors, HasSubstr("No locks available"));
}

TEST_F(LostData, OutputThatCannotBeWrittenIsNoFinding) {
  for (std::string command :
       {"gen --seed=1", "eval a.mlir --input=1 --json", "--help"})
    EXPECT_EQ(shell("\"$1\" " + command + " >/dev/full").status, 2) << command;
}

TEST_F(LostData, SeedsMayBeBytecode) {
  fs::create_directory("seeds");
  const char *opt = SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt";
  execute({opt, "a.mlir", "--emit-bytecode", "-o", "seeds/a.mlirbc"});
  json(1, {"fuzz", "--target=transforms", "--passes=--canonicalize",
           "--seeds=seeds", "--runs=1", "--no-reduce", "--out=new",
           "--no-known-bugs"});
}

/// Each of its values takes 32 MiB.
std::string additions(int count) {
  std::string text =
      "!t = tensor<1048576xf32>\nfunc.func @main(%x0: !t) -> f32 {\n";
  for (int i = 0; i < count; ++i)
    text += llvm::formatv("%x{0} = arith.addf %x{1}, %x0 : !t\n", i + 1, i);
  return text +
         llvm::formatv("%c0 = arith.constant 0 : index\n%r = tensor.extract "
                       "%x{0}[%c0] : !t\nreturn %r : f32 }",
                       count)
             .str();
}

TEST_F(LostData, MemoryFollowsWhatIsLive) {
  write("a.mlir", additions(40));
  const std::string command = R"(; "$1" eval a.mlir --input=1048576xf32=1)";
  EXPECT_EQ(shell("ulimit -d 300000" + command).output, "result[0]: f32=41\n");
  ToolRun refused = shell("ulimit -d 90000" + command);
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.errors, HasSubstr("ran out of memory"));
}

} // namespace
} // namespace shapefuzz
