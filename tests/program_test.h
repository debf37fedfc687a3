#pragma once

#include "core/files.h"
#include "process/tool_run.h"
#include "llvm/Support/FileSystem.h"

#include "targets/targets.h"
#include <filesystem>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace shapefuzz {

inline constexpr const char *kShapefuzz = SHAPEFUZZ_BIN_DIR "/shapefuzz";

/// For tests that run the program as a user would. Each works in a folder of
/// its own, whose name has a space.
class ProgramTest : public testing::Test {
protected:
  void SetUp() override {
    registerTargets();
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("shapefuzz test", made));
    folder = made.c_str();
    std::filesystem::current_path(folder);
  }
  void TearDown() override {
    std::filesystem::current_path(folder.parent_path());
    std::filesystem::remove_all(folder);
  }

  static void write(llvm::StringRef path, llvm::StringRef text) {
    llvm::cantFail(writeFile(path, text));
  }
  static std::string read(const std::filesystem::path &path) {
    return llvm::cantFail(readFile(path.native()));
  }

  static ToolRun execute(llvm::ArrayRef<llvm::StringRef> command) {
    return llvm::cantFail(runTool(command, "", std::chrono::minutes(20)));
  }
  static ToolRun run(std::vector<llvm::StringRef> arguments) {
    arguments.insert(arguments.begin(), kShapefuzz);
    return execute(arguments);
  }
  static nlohmann::json json(int status,
                             std::vector<llvm::StringRef> arguments) {
    arguments.emplace_back("--json");
    ToolRun result = run(arguments);
    EXPECT_EQ(result.status, status) << result.output << result.errors;
    return nlohmann::json::parse(result.output);
  }
  static void expectRefusal(const std::vector<llvm::StringRef> &arguments,
                            const char *cause) {
    ToolRun result = run(arguments);
    EXPECT_EQ(result.status, 2) << cause;
    EXPECT_THAT(result.errors, testing::HasSubstr(cause));
  }
  /// An mlir-opt that runs `script` when it is given `--cse` and an op.
  static void writeTool(llvm::StringRef script) {
    write("tool",
          ("#!/bin/sh\ntext=$(cat)\ncase \"$* $text\" in *--cse*func.func*) " +
           script +
           ";; esac\necho \"$text\" | " SHAPEFUZZ_LLVM_BIN_DIR
           "/mlir-opt \"$@\"\n")
              .str());
    std::filesystem::permissions("tool", std::filesystem::perms::owner_all);
  }

  std::filesystem::path folder;
};

} // namespace shapefuzz
