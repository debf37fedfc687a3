#include "core/schedule.h"

#include "core/limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace shapefuzz {

using llvm::createStringError;
using llvm::StringRef;

namespace {

constexpr llvm::StringLiteral kTopModule = "builtin.module";

/// Takes "{...}" off the front of `text` and returns what was inside.
std::optional<StringRef> consumeOptions(StringRef &text) {
  int depth = 0;
  for (auto [position, c] : llvm::enumerate(text)) {
    depth += (c == '{') - (c == '}');
    if (depth == 0) {
      StringRef options = text.slice(1, position);
      text = text.drop_front(position + 1);
      return options.trim();
    }
  }
  return std::nullopt;
}

/// MLIR's own parser builds the passes as it goes, so it cannot split the
/// pipeline of a tool whose passes we do not have.
llvm::Error appendPipeline(StringRef pipeline, std::vector<Step> &steps) {
  auto refuse = [&](StringRef cause) {
    return createStringError(cause + " in the pipeline '" + pipeline + "'");
  };
  std::vector<std::string> anchors;
  for (StringRef text = pipeline; !(text = text.ltrim(", \t\r\n")).empty();) {
    if (text.consume_front(")")) {
      if (anchors.empty())
        return refuse("unbalanced ')'");
      anchors.pop_back();
      continue;
    }
    StringRef name = text.take_front(text.find_first_of(",(){ \t\r\n"));
    if (name.empty())
      return refuse("a name is missing");
    text = text.drop_front(name.size()).ltrim();
    if (text.consume_front("(")) {
      anchors.push_back(name.str());
      // Schedule::str puts the top module around it.
      if (anchors.size() - (anchors.front() == kTopModule) > kMaxNesting)
        return createStringError(
            "the pipeline is nested deeper than the limit of " +
            llvm::Twine(kMaxNesting) + " levels");
      continue;
    }
    std::optional<StringRef> options =
        text.starts_with("{") ? consumeOptions(text) : "";
    if (!options)
      return refuse("unbalanced '{'");
    bool namesTopModule = !anchors.empty() && anchors.front() == kTopModule;
    steps.push_back({name.str(),
                     options->str(),
                     {anchors.begin() + namesTopModule, anchors.end()}});
  }
  return anchors.empty() ? llvm::Error::success() : refuse("unbalanced '('");
}

bool survivesInPipeline(const Step &step) {
  std::vector<Step> read;
  return !llvm::errorToBool(appendPipeline(step.str(), read)) &&
         read == std::vector{step};
}

llvm::Error appendFlags(StringRef flags, std::vector<Step> &steps) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(flags, saver, words);
  for (size_t next = 0; next < words.size();) {
    StringRef word = words[next++];
    if (!word.starts_with("-"))
      return createStringError(
          "'" + word + "' is not a pass flag; quote options that hold spaces");
    auto [name, value] = word.ltrim('-').split('=');
    if (name != "pass-pipeline" && name != "p") {
      Step step{name.str(), value.trim().str()};
      if (!survivesInPipeline(step))
        return createStringError("'" + word +
                                 "' cannot be written as a pass of a pipeline");
      steps.push_back(std::move(step));
      continue;
    }
    if (value.empty() && next < words.size())
      value = words[next++];
    if (llvm::Error error = appendPipeline(value, steps))
      return error;
  }
  return llvm::Error::success();
}

} // namespace

std::string Step::str() const {
  std::string text;
  for (const std::string &anchor : anchors)
    text += anchor + "(";
  text += options.empty() ? pass : pass + "{" + options + "}";
  return text.append(anchors.size(), ')');
}

llvm::Expected<Schedule> Schedule::parse(StringRef text) {
  Schedule schedule;
  auto append = text.ltrim().starts_with("-") ? appendFlags : appendPipeline;
  if (llvm::Error error = append(text, schedule.steps))
    return error;
  return schedule;
}

std::string Schedule::str() const {
  return kTopModule.str() + "(" +
         llvm::join(llvm::map_range(steps, std::mem_fn(&Step::str)), ",") + ")";
}

} // namespace shapefuzz
