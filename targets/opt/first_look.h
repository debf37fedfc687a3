#pragma once

#include "core/target.h"
#include "targets/opt/opt_tool.h"

namespace shapefuzz {

/// Gets the output of each step of a case, and of many cases, from one run of
/// a tool. Only a campaign's first look takes these: whatever it finds is run
/// step by step.
class FirstLook {
public:
  explicit FirstLook(OptTool &tool) : tool(tool) {}

  /// Runs the jobs together, and keeps their outputs in place of earlier ones.
  void runAhead(llvm::ArrayRef<CompileJob> jobs);

  /// Those of the first steps, as far as the run got.
  std::vector<std::string> outputsOf(const CompileJob &job);

private:
  OptTool &tool;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> ahead;
};

} // namespace shapefuzz
