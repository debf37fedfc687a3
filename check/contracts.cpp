#include "check/contracts.h"

#include "llvm/Support/Regex.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// What a pass or a transform takes for granted, and no verifier checks. It
/// holds for `pass`, where a line of the program matches `form`.
struct Contract {
  StringRef pass;
  StringRef form;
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
    {"transform-interpreter", "take_assumed_branch",
     "take_assumed_branch promises that the other branch is never taken"},
    {"iree-global-opt-fuse-dequantization-matmul", "linalg.generic",
     "the pass quantizes the other operand, and so changes results on purpose"},
    {"iree-codegen-type-propagation", "arith.trunci",
     "IREE takes a byte that is cut down to fewer bits to hold no others"},
    {"iree-codegen-generic-vectorization", "lowering_config.*tensor<[0-9x]*\\?",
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
    if (pass == contract.pass &&
        llvm::Regex(contract.form, llvm::Regex::Newline).match(before))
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
