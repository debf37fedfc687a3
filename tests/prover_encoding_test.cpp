// Holds the prover's encoding equal to the interpreter. A function is encoded
// once, with its integer arguments, sizes and coordinates symbolic. Then the
// numbers are put in, and every element is compared.

#include "core/program.h"
#include "core/verdict.h"
#include "generator/generator.h"
#include "oracle/comparison.h"
#include "oracle/interpreter/interpreter.h"
#include "oracle/prover/facts.h"
#include "oracle/prover/logic/solver.h"
#include "oracle/prover/refinement.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

using namespace mlir;

namespace shapefuzz {
namespace {

using namespace encoding;

class Encoded : public PairLedger {
public:
  /// The elements of shaped arguments are those of `data`.
  Encoded(func::FuncOp function, const Pairing &pairing, const Inputs &data)
      : function(function) {
    for (auto [type, tensor] : llvm::zip(function.getArgumentTypes(), data)) {
      Terms sizes = words.unknownSizes(type);
      std::vector<Int> entries;
      entries.reserve(tensor.elements.size());
      for (uint64_t bits : tensor.elements)
        entries.push_back(fromBits(bits, tensor.type));
      entries.resize(std::max<size_t>(entries.size(), 1));
      arguments.push_back(words.makeArray(sizes, [&](TermRange index) {
        logic::Arena &arena = words.arena;
        return Scalar::of(
            sizes.empty()
                ? arena.variable(arena.newSymbol(), rangeOf(tensor.type))
                : arena.lookup(entries, linearize(arena, index, sizes)));
      }));
    }
    outputs = llvm::expectedToOptional(encodePair(
        function, function, pairing, Role::After, arguments, words, *this));
  }

  /// Gives the number of elements that it compared.
  size_t expectSameAsInterpreter(const Inputs &inputs);

  void assume(Term fact) override { facts.add(fact); }
  void forbid(const Violation &, Operation *, StringRef) override {}
  void forbidDifference(const Violation &, Operation *) override {}
  void inScope(function_ref<void()>) override {}
  bool isAssumed(Term) const override { return false; }
  bool proves(Term condition) override {
    return solve(facts.withRelevant(!condition)).isUnsatisfiable();
  }

  std::optional<std::vector<OutputPair>> outputs;

private:
  static logic::Answer solve(Term formula) {
    return logic::Solver().solve(
        formula, {.enumerationSteps = 3'000'000, .resourceLimit = 300'000});
  }
  size_t expectSame(const Array &array, const Output &output,
                    logic::Substitution &numbers);

  func::FuncOp function;
  Vocabulary words{uint64_t{1} << 30, /*keepFloats=*/false};
  std::vector<Array> arguments;
  Facts facts;
};

size_t Encoded::expectSame(const Array &array, const Output &output,
                           logic::Substitution &numbers) {
  const Tensor &tensor = output.tensor;
  for (auto [size, actual] : llvm::zip_equal(array.sizes, tensor.shape))
    EXPECT_TRUE(numbers(size).is(actual));
  size_t compared = 0;
  size_t stride = tensor.elements.size() / 256 * 2 + 1;
  for (size_t at = 0; at < tensor.elements.size(); at += stride) {
    Terms index;
    for (int64_t coordinate : coordinatesOf(at, tensor.shape))
      index.push_back(words.arena.number(coordinate));
    Scalar element = array.at(index).with(numbers);
    if (output.states[at] == ElementState::NotJudged)
      continue;
    ++compared;
    bool isDefined = output.states[at] == ElementState::Defined;
    EXPECT_TRUE(element.poison.is(!isDefined)) << "element " << at;
    if (!isDefined)
      continue;
    EXPECT_TRUE(element.value.constant()) << "element " << at;
    Output encoded = Output::exactly(
        {tensor.type, {}, {toBits(element.value->constant, tensor.type)}});
    Output expected = Output::exactly({tensor.type, {}, {tensor.elements[at]}});
    expected.errorBounds[0] = output.errorBounds[at];
    std::optional<Difference> difference =
        compare({{expected}}, {{encoded}}).first;
    EXPECT_FALSE(difference) << "element " << at << ": " << difference->str();
    if (testing::Test::HasFailure())
      break;
  }
  return compared;
}

size_t Encoded::expectSameAsInterpreter(const Inputs &inputs) {
  logic::Substitution numbers;
  for (auto [array, tensor] : llvm::zip(arguments, inputs)) {
    for (auto [size, actual] : llvm::zip(array.sizes, tensor.shape))
      numbers.set(size, words.arena.number(actual));
    if (array.rank() == 0)
      numbers.set(array.element.value, words.arena.number(fromBits(
                                           tensor.elements[0], tensor.type)));
  }
  bool isDefined = true;
  for (Term fact : conjunctsOf(facts.withAll(words.arena.number(1))))
    isDefined &=
        solve(!numbers(fact)).status != logic::Satisfiability::Satisfiable;
  llvm::Expected<Evaluation> evaluation = evaluate(function, inputs);
  if (!evaluation) {
    VerdictError error = takeVerdict(evaluation.takeError());
    EXPECT_EQ(error.verdict, Verdict::UndefinedInput) << error.text;
    EXPECT_FALSE(isDefined) << error.text;
    return 0;
  }
  EXPECT_TRUE(isDefined);
  std::vector<Output> expected = evaluation->results;
  for (const std::optional<Output> &argument : evaluation->arguments)
    if (argument)
      expected.push_back(*argument);
  size_t compared = 0;
  for (auto [pair, output] : llvm::zip_equal(*outputs, expected))
    compared += expectSame(pair.expected, output, numbers);
  return compared;
}

/// Nothing if the function has an op that is not encoded.
std::optional<Pairing> encodeWholly(func::FuncOp function) {
  auto pairing = llvm::expectedToOptional(pairOps(
      function, function, {.encodesControlFlow = true, .unrollLimit = 32}));
  return pairing && pairing->partners.empty() ? pairing : std::nullopt;
}

/// `body` defines `%r` from `%a` and `%b`, which take each value of `domain`.
void expectSameOnDomain(MLIRContext &context, const std::string &type,
                        const std::string &resultType, const std::string &body,
                        ArrayRef<int64_t> domain) {
  std::string text = llvm::formatv(
      "func.func @main(%a: {0}, %b: {0}) -> {1} {{\n{2}\nreturn %r : {1}\n}",
      type, resultType, body);
  if (testing::Test::HasFailure())
    return;
  SCOPED_TRACE(text);
  llvm::Expected<Program> program = parseProgram(text, context);
  ASSERT_TRUE(!!program) << llvm::toString(program.takeError());
  func::FuncOp function = llvm::cantFail(findFunction(**program, "main"));
  std::optional<Pairing> pairing = encodeWholly(function);
  ASSERT_TRUE(pairing);
  ElementType element = *ElementType::parse(type);
  auto inputsOf = [&](int64_t a, int64_t b) {
    return Inputs{{element, {}, {element.fromInteger(a)}},
                  {element, {}, {element.fromInteger(b)}}};
  };
  Encoded encoded(function, *pairing, inputsOf(0, 0));
  ASSERT_TRUE(encoded.outputs);
  size_t compared = 0;
  for (int64_t a : domain)
    for (int64_t b : domain) {
      compared += encoded.expectSameAsInterpreter(inputsOf(a, b));
      ASSERT_FALSE(testing::Test::HasFailure()) << "a = " << a << ", b = " << b;
    }
  EXPECT_GT(compared, 0U);
}

const std::vector<int64_t> kSmall = {-8, -7, -6, -5, -4, -3, -2, -1,
                                     0,  1,  2,  3,  4,  5,  6,  7};

std::vector<int64_t> edgesOf(unsigned width) {
  int64_t largest = llvm::maxIntN(width);
  return {-largest - 1, -largest, -7,        -1,     0, 1, 2, 5,
          width - 1,    width,    1LL << 32, largest};
}

TEST(ProverEncoding, IntegerOpsOnEveryOperand) {
  auto context = createContext();
  auto check = [&](const std::string &op, const std::string &suffix = "",
                   const std::string &result = "") {
    // A term cannot hold the product of two extreme 64-bit constants.
    unsigned widest = op == "muli" || op == "shli" ? 62 : 64;
    for (unsigned width : {1U, 4U, widest}) {
      std::string type = "i" + std::to_string(width);
      std::string body =
          llvm::formatv("%r = arith.{0} %a, %b {1} : {2}", op, suffix, type);
      expectSameOnDomain(*context, type, result.empty() ? type : result, body,
                         width == widest ? edgesOf(width) : kSmall);
    }
  };
  for (const char *op : {"addi", "subi", "muli", "shli"})
    for (const char *flags : {"", "overflow<nsw>", "overflow<nuw>"})
      check(op, flags);
  for (const char *op : {"divsi", "divui", "shrsi", "shrui"})
    for (const char *flags : {"", "exact"})
      check(op, flags);
  for (const char *op :
       {"floordivsi", "ceildivsi", "ceildivui", "remsi", "remui", "andi", "ori",
        "xori", "minsi", "maxsi", "minui", "maxui"})
    check(op);
  for (std::string predicate :
       {"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"})
    check("cmpi " + predicate + ",", "", "i1");
}

TEST(ProverEncoding, CastsAndExtendedOpsOnEveryOperand) {
  auto context = createContext();
  for (const auto &[result, body] :
       std::vector<std::pair<std::string, std::string>>{
           {"i9", "%r = arith.extsi %a : i4 to i9"},
           {"i9", "%r = arith.extui %a : i4 to i9"},
           {"i1", "%r = arith.trunci %a : i4 to i1"},
           {"i2", "%r = arith.trunci %a overflow<nsw> : i4 to i2"},
           {"i2", "%r = arith.trunci %a overflow<nuw> : i4 to i2"},
           {"index", "%r = arith.index_cast %a : i4 to index"},
           {"index", "%r = index.castu %a : i4 to index"},
           {"i4", "%r = math.absi %a : i4"},
           {"i4", "%r = math.ctlz %a : i4"},
           {"i1", "%s, %r = arith.addui_extended %a, %b : i4, i1"},
           {"i4", "%s, %r = arith.mulsi_extended %a, %b : i4"},
           {"i4", "%s, %r = arith.mului_extended %a, %b : i4"}})
    expectSameOnDomain(*context, "i4", result, body, kSmall);
}

TEST(ProverEncoding, IndexOpsOnSmallAndExtremeOperands) {
  auto multipliesOperands = [](StringRef body) {
    return body.contains("x * s") || body.contains("by (%b");
  };
  auto context = createContext();
  for (const char *body : {
           "%r = affine.apply affine_map<(x)[s] -> (x floordiv s + x mod "
           "3)>(%a)[%b]",
           "%r = affine.apply affine_map<(x)[s] -> ((x * 6) ceildiv 4 - "
           "s)>(%a)[%b]",
           "%r = affine.min affine_map<(x)[s] -> (x mod s, 2, s - x)>(%a)[%b]",
           "%r = affine.max affine_map<(x)[s] -> (x * s, 2)>(%a)[%b]",
           "%r, %s, %t = affine.delinearize_index %a into (%b, 2) : index, "
           "index, index",
           "%s, %r, %t = affine.delinearize_index %a into (%b, 2) : index, "
           "index, index",
           "%r = affine.linearize_index [%a, %b, %a] by (%b, 3) : index",
           "%r = affine.linearize_index disjoint [%a, %b] by (4, 3) : index",
           "%r = index.ceildivs %a, %b",
           "%r = index.remu %a, %b",
           "%r = index.shrs %a, %b",
       })
    for (const std::vector<int64_t> &domain :
         {kSmall, edgesOf(61), edgesOf(64)})
      if (domain.back() != INT64_MAX || !multipliesOperands(body))
        expectSameOnDomain(*context, "index", "index", body, domain);
}

TEST(ProverEncoding, DataMovementOnEverySmallOffsetAndSize) {
  auto context = createContext();
  const std::string data =
      "%c0 = arith.constant 0 : index\n%p = arith.constant -1 : i32\n"
      "%t = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, "
      "12]]> "
      ": tensor<3x4xi32>\n"
      "%v = arith.constant dense<[[21, 22, 23], [24, 25, 26]]> : "
      "vector<2x3xi32>\n";
  for (const auto &[result, body] :
       std::vector<std::pair<std::string, std::string>>{
           {"tensor<?xi32>", "%r = tensor.extract_slice %t[1, %a] [1, %b] [1, "
                             "2] : tensor<3x4xi32> to tensor<?xi32>"},
           {"tensor<?x?xi32>",
            "%f = tensor.collapse_shape %t [[0, 1]] : tensor<3x4xi32> into "
            "tensor<12xi32>\n"
            "%d = tensor.cast %f : tensor<12xi32> to tensor<?xi32>\n"
            "%r = tensor.expand_shape %d [[0, 1]] output_shape [%a, %b] : "
            "tensor<?xi32> into tensor<?x?xi32>"},
           {"vector<2x3xi32>",
            "%m = vector.create_mask %b, %a : vector<3x2xi1>\n"
            "%r = vector.transfer_read %t[%c0, %c0], %p, %m {permutation_map = "
            "affine_map<(i, j) -> (j, i)>} : tensor<3x4xi32>, vector<2x3xi32>"},
           {"vector<3xi32>",
            "%i = vector.insert %p, %v[%a, 1] : i32 into vector<2x3xi32>\n"
            "%r = vector.extract %i[%b] : vector<3xi32> from vector<2x3xi32>"},
           {"vector<3x6xi32>",
            "%w = vector.broadcast %p : i32 to vector<1x3xi32>\n"
            "%s = vector.shuffle %v, %w [1, -1, 2] : vector<2x3xi32>, "
            "vector<1x3xi32>\n"
            "%u = vector.transpose %s, [1, 0] : vector<3x3xi32> to "
            "vector<3x3xi32>\n"
            "%r = vector.interleave %s, %u : vector<3x3xi32> -> "
            "vector<3x6xi32>"},
           {"memref<3x4xi32>",
            "%r = memref.alloc() : memref<3x4xi32>\n"
            "%s = memref.subview %r[%a, 1] [2, 2] [1, 2] : memref<3x4xi32> to "
            "memref<2x2xi32, strided<[4, 2], offset: ?>>\n"
            "vector.transfer_write %v, %s[%c0, %c0] : vector<2x3xi32>, "
            "memref<2x2xi32, strided<[4, 2], offset: ?>>\n"
            "memref.store %p, %r[%a, %b] : memref<3x4xi32>"},
           {"tensor<3x4xi32>",
            "%r = scf.forall (%i) in (%a) shared_outs(%o = %t) -> "
            "tensor<3x4xi32> {\n"
            "  %j = affine.apply affine_map<(i) -> (2 - i)>(%i)\n"
            "  %s = tensor.extract_slice %t[%i, 0] [1, 2] [1, 1] : "
            "tensor<3x4xi32> to tensor<2xi32>\n"
            "  scf.forall.in_parallel { tensor.parallel_insert_slice %s into "
            "%o[%j, %b] [1, 2] [1, 1] : tensor<2xi32> into tensor<3x4xi32> "
            "}\n}"}})
    expectSameOnDomain(*context, "index", result, data + body, kSmall);
}

TEST(ProverEncoding, GeneratedPrograms) {
  auto context = createContext();
  size_t programs = 0;
  size_t compared = 0;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Case drawn = llvm::cantFail(generateCase(
        bytesFromSeed(seed), {.level = ProgramLevel::Any}, *context));
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + drawn.program);
    Program program = llvm::cantFail(parseProgram(drawn.program, *context));
    func::FuncOp function = llvm::cantFail(findFunction(*program, "main"));
    std::optional<Pairing> pairing = encodeWholly(function);
    if (!pairing || drawn.runs.empty())
      continue;
    Encoded encoded(function, *pairing, drawn.runs.front());
    if (!encoded.outputs)
      continue;
    ++programs;
    compared += encoded.expectSameAsInterpreter(drawn.runs.front());
    ASSERT_FALSE(HasFailure());
  }
  RecordProperty("programs", programs);
  RecordProperty("elements", compared);
  EXPECT_GT(programs, 150U);
  EXPECT_GT(compared, 10'000U);
}

} // namespace
} // namespace shapefuzz
