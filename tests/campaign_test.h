#pragma once

#include "tests/program_test.h"

namespace shapefuzz {

/// The finding in fuzz/campaign/testdata/released.
inline constexpr const char *kReleasedId = "3f1965c420c3";

/// For tests that run campaigns as a user would.
class CampaignTest : public ProgramTest {
protected:
  /// A campaign that is quick, and finds one planted fault.
  static std::vector<llvm::StringRef>
  fuzzing(std::vector<llvm::StringRef> more) {
    more.insert(more.begin(),
                {"fuzz", "--target=transforms", "--plant=unit-dims-empty-group",
                 "--passes=--sf-fold-reshape-unit-dims"});
    return more;
  }
  static nlohmann::json fuzz(int status,
                             const std::vector<llvm::StringRef> &more) {
    return json(status, fuzzing(more));
  }
  static std::vector<nlohmann::json>
  findingsIn(const std::filesystem::path &campaign) {
    std::vector<nlohmann::json> reports;
    for (const std::filesystem::path &finding :
         std::filesystem::directory_iterator(campaign / "findings"))
      reports.push_back(nlohmann::json::parse(read(finding / "report.json")));
    llvm::sort(reports, [](const nlohmann::json &a, const nlohmann::json &b) {
      return a["first_case"] < b["first_case"];
    });
    return reports;
  }

  /// Runs `script` in bash, where `"$@"` is a quick campaign, `$bin` the folder
  /// of the programs, and `await CONDITION` waits for one.
  static ToolRun shell(const std::string &script) {
    std::string whole =
        "bin='" SHAPEFUZZ_BIN_DIR "'\n"
        "await() { for _ in {1..30000}; do eval \"$1\" && return; sleep 0.01; "
        "done; echo \"never: $1\" >&2; kill -9 $(jobs -p); exit 99; }\n" +
        script;
    std::vector<llvm::StringRef> command = {"/bin/bash", "-c", whole, "bash",
                                            kShapefuzz};
    llvm::append_range(command, fuzzing({}));
    return execute(command);
  }
};

} // namespace shapefuzz
