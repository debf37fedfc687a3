#pragma once

#include "tests/program_test.h"

namespace shapefuzz {

using Json = nlohmann::json;
using llvm::StringRef;

inline constexpr const char *kNewest =
    "--iree=" SHAPEFUZZ_IREE_DIR "/3.14.0/bin";
inline constexpr const char *kMiddle =
    "--iree=" SHAPEFUZZ_IREE_DIR "/3.6.0/bin";
inline constexpr const char *kOldest =
    "--iree=" SHAPEFUZZ_IREE_DIR "/3.1.0/bin";

class Iree : public ProgramTest {
protected:
  static Json check(int status, StringRef program,
                    std::vector<StringRef> flags) {
    write("case.mlir", program);
    flags.insert(flags.begin(),
                 {"check", "case.mlir", "--target=iree", "--device=emulator"});
    return json(status, flags);
  }
  static std::string text(const Json &value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  }
};

} // namespace shapefuzz
