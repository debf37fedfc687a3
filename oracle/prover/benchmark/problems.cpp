#include "oracle/prover/benchmark/problems.h"

#include "core/tensor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <numeric>

namespace shapefuzz {
namespace {

using llvm::ArrayRef;
using llvm::formatv;
using Random = std::mt19937_64;

int64_t between(Random &random, int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random() % (high - low + 1));
}

int64_t productOf(ArrayRef<int64_t> sizes) {
  return std::reduce(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

std::string listOf(ArrayRef<int64_t> values) {
  return formatv("{0}", llvm::make_range(values.begin(), values.end()));
}

/// Rank 2 to 6 and sizes up to 30,000, with a product that an index can hold.
Shape drawBasis(Random &random) {
  Shape basis(between(random, 2, 6));
  for (double bits = 64; bits > 62;) {
    bits = 0;
    for (int64_t &size : basis) {
      size = between(random, 2, random() % 2 == 0 ? 30'000 : 100);
      bits += std::log2(size);
    }
  }
  return basis;
}

/// A function of `%x` that returns `%d0`, `%d1` and so on.
std::string digitFunction(size_t rank, const std::string &body) {
  std::vector<std::string> names;
  names.reserve(rank);
  for (size_t dim = 0; dim < rank; ++dim)
    names.push_back("%d" + std::to_string(dim));
  return formatv(
      "func.func @main(%x: index) -> ({0}) {{\n{1}return {2} : {0}\n}",
      llvm::join(std::vector<std::string>(rank, "index"), ", "), body,
      llvm::join(names, ", "));
}

std::string delinearized(ArrayRef<int64_t> basis, bool hasOuterBound) {
  std::string body;
  for (size_t dim = 0; dim < basis.size(); ++dim)
    body += formatv("{0}%d{1}", dim == 0 ? "" : ", ", dim);
  body += formatv(
      " = affine.delinearize_index %x into ({0}) : {1}\n",
      listOf(basis.drop_front(hasOuterBound ? 0 : 1)),
      llvm::join(std::vector<std::string>(basis.size(), "index"), ", "));
  return digitFunction(basis.size(), body);
}

/// Defines `%NAME` as one digit of `%x`, in one of four spellings.
std::string digit(const std::string &name, ArrayRef<int64_t> basis, size_t dim,
                  Random &random) {
  constexpr std::array kAffineForms = {
      "(x floordiv {0}) mod {1}", "(x mod {2}) floordiv {0}",
      "x floordiv {0} - (x floordiv {2}) * {1}"};
  int64_t stride = productOf(basis.drop_front(dim + 1));
  size_t form = random() % (kAffineForms.size() + 1);
  if (dim > 0 && form == kAffineForms.size())
    return formatv("%s{0} = arith.constant {1} : index\n"
                   "%n{0} = arith.constant {2} : index\n"
                   "%q{0} = arith.floordivsi %x, %s{0} : index\n"
                   "%h{0} = arith.floordivsi %q{0}, %n{0} : index\n"
                   "%m{0} = arith.muli %h{0}, %n{0} : index\n"
                   "%{0} = arith.subi %q{0}, %m{0} : index\n",
                   name, stride, basis[dim]);
  std::string expr = formatv(/*Validate=*/false,
                             dim == 0 ? "x floordiv {0}" : kAffineForms[form],
                             stride, basis[dim], stride * basis[dim]);
  return formatv("%{0} = affine.apply affine_map<(x) -> ({1})>(%x)\n", name,
                 expr);
}

template <bool HasFlaw>
Problem delinearizeAgainstDivMod(Random &random) {
  Shape basis = drawBasis(random);
  size_t flawed = HasFlaw ? random() % basis.size() : basis.size();
  std::string body;
  for (size_t dim = 0; dim < basis.size(); ++dim)
    body += digit(dim == flawed ? "right" : "d" + std::to_string(dim), basis,
                  dim, random);
  if (HasFlaw) {
    // Either a comparison, or a sum that is 1 at one index and 0 elsewhere.
    body += formatv("%at = arith.constant {0} : index\n",
                    between(random, 0, productOf(basis) - 1));
    body += random() % 2 == 0 ? "%is = arith.cmpi eq, %x, %at : index\n"
                                "%one = arith.index_castui %is : i1 to index\n"
                              : "%gap = arith.xori %x, %at : index\n"
                                "%c1 = arith.constant 1 : index\n"
                                "%far = arith.minui %gap, %c1 : index\n"
                                "%one = arith.subi %c1, %far : index\n";
    body += formatv("%d{0} = arith.addi %right, %one : index\n", flawed);
  }
  return {delinearized(basis, random() % 2 == 0),
          digitFunction(basis.size(), body)};
}

/// Rearranges a tensor of 10^10 elements.
class Chain {
public:
  explicit Chain(const Shape &start) : shape(start), argument(type()) {}

  /// By way of rank 1, or by one `tensor.reshape`.
  void reshape(const Shape &to, bool isDirect) {
    if (isDirect) {
      body += formatv("%s{0} = arith.constant dense<[{1}]> : tensor<{2}xi64>\n",
                      count, listOf(to), to.size());
      return add(
          formatv("tensor.reshape %v{0}(%s{0}) : ({1}, tensor<{2}xi64>) ->",
                  count, type(), to.size()),
          to);
    }
    add(formatv("tensor.collapse_shape %v{0} [[{1}]] : {2} into", count,
                listOf(dimsOf(shape)), type()),
        {productOf(shape)});
    add(formatv(
            "tensor.expand_shape %v{0} [[{1}]] output_shape [{2}] : {3} into",
            count, listOf(dimsOf(to)), listOf(to), type()),
        to);
  }

  void swap(size_t a, size_t b) {
    Shape permutation = dimsOf(shape);
    Shape to = shape;
    std::swap(permutation[a], permutation[b]);
    std::swap(to[a], to[b]);
    body += formatv("%e{0} = tensor.empty() : {1}\n", count, typeOf(to));
    body +=
        formatv("%v{0} = linalg.transpose ins(%v{1} : {2}) outs(%e{1} : {3}) "
                "permutation = [{4}]\n",
                count + 1, count, type(), typeOf(to), listOf(permutation));
    ++count;
    shape = to;
  }

  std::string str() const {
    return formatv(
        "func.func @main(%v0: {0}) -> {1} {{\n{2}return %v{3} : {1}\n}",
        argument, type(), body, count);
  }

private:
  static std::string typeOf(const Shape &sizes) {
    return "tensor<" + formatType(sizes, {}) + ">";
  }
  static Shape dimsOf(const Shape &sizes) {
    return llvm::to_vector<6>(llvm::seq<int64_t>(0, sizes.size()));
  }
  std::string type() const { return typeOf(shape); }
  void add(const std::string &op, const Shape &to) {
    body += formatv("%v{0} = {1} {2}\n", ++count, op, typeOf(to));
    shape = to;
  }

  Shape shape;
  std::string argument;
  std::string body;
  unsigned count = 0;
};

/// Rank 2 to 5, no size 1, and 10^10 elements.
Shape drawHugeShape(Random &random) {
  Shape shape(between(random, 2, 5), 2);
  for (size_t factor = shape.size(); factor < 20; ++factor)
    shape[random() % shape.size()] *= factor < 10 ? 2 : 5;
  return shape;
}

/// Both chains transpose in the same two shapes, and reach them by different
/// reshapes. The flaw is one more transpose.
template <bool HasFlaw>
Problem reshapeChains(Random &random) {
  Shape start = drawHugeShape(random);
  std::array chains = {Chain(start), Chain(start)};
  for (unsigned leg = 0; leg < 3; ++leg) {
    Shape stop = drawHugeShape(random);
    for (Chain &chain : chains) {
      for (int64_t detours = between(random, 0, 2); detours > 0; --detours)
        chain.reshape(drawHugeShape(random), random() % 2 == 0);
      if (HasFlaw && leg == 1 && &chain == &chains[1]) {
        chain.reshape(drawHugeShape(random), false);
        chain.swap(0, 1);
      }
      chain.reshape(stop, random() % 2 == 0);
      if (leg < 2)
        chain.swap(0, stop.size() - 1);
    }
  }
  return {chains[0].str(), chains[1].str()};
}

} // namespace

ArrayRef<ProblemFamily> problemFamilies() {
  static constexpr std::array<ProblemFamily, 4> kFamilies = {
      {{"delinearize", true, delinearizeAgainstDivMod<false>},
       {"delinearize-twin", false, delinearizeAgainstDivMod<true>},
       {"reshape-chain", true, reshapeChains<false>},
       {"reshape-chain-twin", false, reshapeChains<true>}}};
  return kFamilies;
}

} // namespace shapefuzz
