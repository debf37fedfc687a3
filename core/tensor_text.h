#pragma once

#include "core/tensor.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// Reads the spelling of `iree-run-module`: "2x3xi32=1 2 3 4 5 6" (brackets and
/// commas are allowed), the splat "2x3xi32=1", "i32=5", or a bare "5", which is
/// a scalar of type `bareType`. An alias prefix may come first.
llvm::Expected<Tensor> parseTensor(llvm::StringRef text, ElementType bareType);

/// "2x3xi32=[1 2 3][4 5 6]", which parseTensor reads back. `element`, if given,
/// supplies the text for each row-major position.
std::string
formatTensor(const Tensor &tensor,
             llvm::function_ref<std::string(size_t)> element = nullptr);

/// "alias1:" for a Tensor::alias of 1, and nothing for zero.
std::string aliasPrefix(unsigned alias);
/// Takes that off the front of `text`, if it is there.
unsigned consumeAliasPrefix(llvm::StringRef &text);

} // namespace shapefuzz
