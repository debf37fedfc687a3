#include "reports/json_reading.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

std::string outcomeOf(llvm::function_ref<void()> read) try {
  read();
  return "read";
} catch (const std::exception &error) {
  return error.what();
}

std::string readingOf(const std::string &text) {
  return outcomeOf([&] { parseJson(text).dump(); });
}

TEST(JsonLimits, Nesting) {
  auto nested = [](size_t levels) {
    return std::string(levels, '[') + std::string(levels, ']');
  };
  EXPECT_EQ(readingOf(nested(1024)), "read");
  EXPECT_EQ(readingOf(nested(1025)),
            "it is nested deeper than the limit of 1024 levels");
  EXPECT_EQ(readingOf("\"\\\"" + nested(1025) + "\""), "read");
}

TEST(JsonLimits, Members) {
  auto object = [](size_t members) {
    return "{" +
           llvm::join(std::vector<llvm::StringRef>(members, R"(":":{"b":0})"),
                      ",") +
           "}";
  };
  EXPECT_EQ(readingOf(object(100'000)), "read");
  EXPECT_EQ(readingOf(object(100'001)),
            "an object has more than the limit of 100000 members");
}

TEST(JsonLimits, Size) {
  std::string text = "0" + std::string((64 << 20) - 1, ' ');
  EXPECT_EQ(readingOf(text), "read");
  EXPECT_EQ(readingOf(text + " "), "it is larger than the limit of 64 MiB");
}

TEST(JsonLimits, Numbers) {
  EXPECT_EQ(naturalOf(parseJson("18446744073709551615")), UINT64_MAX);
  for (std::string text : {"-1", "0.5", "1e+30", "null"})
    EXPECT_EQ(outcomeOf([&] { naturalOf(parseJson(text)); }),
              text + " is no natural number");
  EXPECT_EQ(secondsOf(1e12), 1e12);
  for (double seconds : {-0.5, 1e12 + 1})
    EXPECT_THAT(outcomeOf([&] { secondsOf(seconds); }),
                testing::EndsWith("seconds from 0 to 1000000000000"));
}

} // namespace
} // namespace shapefuzz
