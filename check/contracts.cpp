#include "check/contracts.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// What a pass or a transform takes for granted, and no verifier checks. It
/// holds where the step has `pass` in its name, and the program has `word`.
struct Contract {
  StringRef pass;
  StringRef word;
  const char *reason;
};

constexpr Contract kContracts[] = {
    {"transform-interpreter", "skip_analysis",
     "skip_analysis promises that no iteration reads what an earlier one "
     "wrote"},
    {"transform-interpreter", "use_full_tile",
     "use_full_tile_buffers promises that every tile is full"},
    {"transform-interpreter", "multitile_sizes",
     "multitile_sizes needs an extent that its sizes can cover"},
    {"iree-codegen-type-propagation", "arith.trunci",
     "IREE takes a byte that is cut down to fewer bits to hold no others"},
    {"use-configured-vector-sizes=true", "?x",
     "the configured vector sizes promise that no dynamic extent is larger"},
};

} // namespace

std::optional<std::string> findContract(const Step &step, StringRef before,
                                        const Judgement &finding) {
  StringRef pass = step.pass;
  if (pass.starts_with("test-") || pass.contains("-test-"))
    return "a test pass may run a transform on IR that does not meet its "
           "preconditions";
  if (!isMiscompile(finding.verdict))
    return std::nullopt;
  for (const Contract &contract : kContracts)
    if (StringRef(step.str()).contains(contract.pass) &&
        before.contains(contract.word))
      return contract.reason;
  StringRef message = finding.message;
  if (pass.starts_with("iree-") && (message.contains(" races with ") ||
                                    message.contains(" reaches it and ")))
    return "IREE leaves barriers, and a part of the distribution, to later "
           "passes";
  if (message.contains("an affine expression overflows"))
    return "an index is so large that arithmetic on it overflows, which MLIR's "
           "passes take never to happen";
  return std::nullopt;
}

} // namespace shapefuzz
