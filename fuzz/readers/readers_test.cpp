#include "core/files.h"
#include "fuzz/readers/harness.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;

struct Reader {
  const char *name;
  Harness *exercise;
};

class Readers : public testing::TestWithParam<Reader> {
protected:
  static std::map<std::string, std::string> inputs() {
    std::map<std::string, std::string> files;
    for (const fs::path &file : fs::directory_iterator(
             fs::path(SHAPEFUZZ_SOURCE_DIR "/fuzz/readers/inputs") /
             GetParam().name))
      files[file.filename()] = llvm::cantFail(readFile(file.native()));
    EXPECT_THAT(files, testing::Not(testing::IsEmpty()));
    return files;
  }

  static std::string outcomeOf(llvm::StringRef bytes) {
    llvm::Expected<Reading> reading = GetParam().exercise(bytes);
    if (!reading)
      return toString(reading.takeError());
    return *reading == Reading::Taken ? "taken" : "refused";
  }
};

TEST_P(Readers, TakeEachInputButThoseCalledBad) {
  for (const auto &[name, bytes] : inputs())
    EXPECT_EQ(outcomeOf(bytes), name.starts_with("bad_") ? "refused" : "taken")
        << name;
}

TEST_P(Readers, KeepTheirPromisesOnDamagedInputs) {
  constexpr size_t kPlaces = 40;
  for (const auto &[name, bytes] : inputs())
    for (size_t at = 0; at < bytes.size(); at += bytes.size() / kPlaces + 1) {
      std::string changed = bytes;
      changed[at] ^= 1 << at % 8;
      for (const std::string &damaged : {changed, bytes.substr(0, at)})
        EXPECT_THAT(outcomeOf(damaged), testing::AnyOf("taken", "refused"))
            << name << " at " << at;
    }
}

INSTANTIATE_TEST_SUITE_P(All, Readers,
                         testing::Values(Reader{"npy", exerciseNpy},
                                         Reader{"tensor", exerciseTensor},
                                         Reader{"code-object",
                                                exerciseCodeObject},
                                         Reader{"report", exerciseReport}));

} // namespace
} // namespace shapefuzz
