// Holds the fast path of structured ops equal to the plain one.

#include "core/program.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/row_program.h"

#include <gmock/gmock.h>
#include <random>

namespace shapefuzz::interpreter {
namespace {

using llvm::formatv;

class Random {
public:
  explicit Random(unsigned seed) : engine(seed) {}
  unsigned below(unsigned limit) { return engine() % limit; }
  template <typename Range>
  auto pick(const Range &range) {
    return std::begin(range)[below(std::size(range))];
  }
  const char *pick(std::initializer_list<const char *> texts) {
    return texts.begin()[below(texts.size())];
  }

  /// Small integers, fractions, or values from all over the type's range.
  Tensor tensor(ElementType type, const Shape &shape) {
    Tensor values = {type, shape};
    unsigned kind = below(8);
    for (int64_t i = 0; i < *countElements(shape); ++i) {
      int small = int(below(19)) - 9;
      if (kind == 0 && below(16) == 0)
        values.elements.push_back(engine() >> (64 - type.width));
      else if (kind < 4 && type.isFloat())
        values.elements.push_back(type.fromDouble(small / 7.0));
      else
        values.elements.push_back(type.fromInteger(small));
    }
    return values;
  }

private:
  std::mt19937_64 engine;
};

auto fieldsOf(const Scalar &x) {
  return std::tuple(x.bits, x.error, x.magnitude, x.terms, x.lowestBit, x.chain,
                    x.state);
}

/// Random sums and products of each other, at scales up to the type's ends.
TEST(Rows, FunctionsGiveThePlainBitsOrDecline) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Random random(1);
  for (const char *name : {"f16", "bf16", "f32"}) {
    Program program = llvm::cantFail(parseProgram(
        formatv("func.func @main(%a: {0}) {{ arith.addf %a, %a : {0} "
                "arith.subf %a, %a : {0} arith.mulf %a, %a : {0} return }",
                name)
            .str(),
        *context));
    FunctionIndex index;
    const auto &ops = llvm::cantFail(index.add(&program->getBody()->front()))
                          ->root.regions[0][0]
                          .instructions;
    ElementType type = *ElementType::parse(name);
    const FloatFormat &format = FloatFormat::of(type);
    auto fresh = [&] {
      double scale =
          random.pick(std::array{1.0, 1.0, 1 / 3.0, format.epsilon,
                                 format.smallestNormal, format.largest / 9});
      return roundFloat((int(random.below(19)) - 9) * scale, 0, type);
    };
    std::array<Scalar, 4> pool;
    int given = 0, declined = 0;
    auto [a, b, result] = std::array<Row, 3>();
    for (int trial = 0; trial < 200000; ++trial) {
      Scalar &x = pool[random.below(4)];
      Scalar y = random.pick(pool);
      // Enough lanes for the vectorized loop and for its remainder.
      constexpr unsigned lanes = 17;
      a.scalars.fill(x);
      b.scalars.fill(y);
      a.form = b.form = Row::Form::Scalars;
      if (random.below(4) == 0 || !a.toColumns(type, lanes) ||
          !b.toColumns(type, lanes)) {
        x = fresh();
        continue;
      }
      ASSERT_EQ(fieldsOf(a.get(0)), fieldsOf(x));
      unsigned op = random.below(3);
      x = op == 2 ? multiplyFloats(x, y, type)
                  : addFloats(x, op == 1 ? negateFloat(y) : y, type);
      if (!findRowFunction(ops[op])(a, b, result, type, lanes)) {
        ++declined;
        continue;
      }
      ++given;
      ASSERT_EQ(fieldsOf(result.get(0)), fieldsOf(x)) << name << " " << trial;
      ASSERT_EQ(fieldsOf(result.get(lanes - 1)), fieldsOf(x));
      ASSERT_TRUE(x.real() == 0 || std::abs(x.real()) >= format.smallestNormal);
    }
    EXPECT_GT(given, 10000) << name;
    EXPECT_GT(declined, 1000) << name;
  }
}

/// A function of two generics with random maps and bodies. The second reads the
/// result of the first, and so meets errors, poison and uninitialised elements.
class RandomGenerics {
public:
  explicit RandomGenerics(unsigned seed) : random(seed) {
    type = *ElementType::parse(
        random.pick({"f16", "bf16", "f32", "f32", "f64", "i8", "i64"}));
    onMemory = random.below(3) == 0;
    for (int64_t &trips : loops)
      trips = 1 + random.below(11);
    addGeneric(addGeneric(makeOperand(/*isOutput=*/false)));
  }

  /// `marker` goes into each body.
  std::string text(llvm::StringRef marker) const {
    return formatv("func.func @main({0}) -> ({1}) {{\n"
                   "%true = arith.constant true\n"
                   "%outside = arith.constant {2} : {3}\n"
                   "{4}\nreturn {5} {6} {1}\n}",
                   llvm::join(arguments, ", "), llvm::join(resultTypes, ", "),
                   type.isFloat() ? "0.5" : "3", type.str(),
                   llvm::join(llvm::split(body, "MARKER"), marker),
                   llvm::join(results, ", "), results.empty() ? "" : ":");
  }

  Inputs inputs;

private:
  struct Operand {
    std::string name, type, map;
  };

  Operand makeOperand(bool isOutput, bool spansLoops = false) {
    std::array<unsigned, 3> order = {0, 1, 2};
    std::swap(order[random.below(3)], order[random.below(3)]);
    Shape shape;
    std::vector<std::string> subscripts;
    for (unsigned loop : order) {
      if (!spansLoops && random.below(3) == 0)
        continue;
      shape.push_back(loops[loop]);
      subscripts.push_back(formatv("d{0}", loop));
      if (!spansLoops && random.below(isOutput ? 12 : 4) == 0) {
        unsigned other = (loop + 1) % 3, stride = 1 + random.below(12);
        shape.back() += stride * loops[other];
        subscripts.back() += formatv(" + d{0} * {1} + 1", other, stride);
      }
    }
    Operand operand = {formatv("%v{0}", names++),
                       formatv("{0}<{1}>", onMemory ? "memref" : "tensor",
                               formatType(shape, type)),
                       formatv("affine_map<(d0, d1, d2) -> ({0})>",
                               llvm::join(subscripts, ", "))};
    if (isOutput && random.below(8) == 0) {
      body += formatv("{0} = {1}() : {2}\n", operand.name,
                      onMemory ? "memref.alloc" : "tensor.empty", operand.type);
    } else {
      arguments.push_back(operand.name + ": " + operand.type);
      inputs.push_back(random.tensor(type, shape));
    }
    return operand;
  }

  /// Defines `%x<number>` from the values before it.
  std::string makeOp(unsigned number) {
    const char *pattern = type.isFloat() ? pickFloatOp() : pickIntegerOp();
    auto operand = [&] {
      return random.below(8) ? formatv("%x{0}", random.below(number)).str()
                             : "%outside";
    };
    std::string a = operand(), b = operand();
    return formatv(/*Validate=*/false, pattern, formatv("%x{0}", number), a, b,
                   type.str(), random.below(3));
  }

  const char *pickFloatOp() {
    if (type.width == 16 && random.below(8) == 0)
      return "{0}e = arith.extf {1} : {3} to f32\n{0}s = arith.mulf {0}e, {0}e "
             ": f32\n{0} = arith.truncf {0}s : f32 to {3}";
    if (random.below(3))
      return random.pick({"{0} = arith.addf {1}, {2} : {3}",
                          "{0} = arith.subf {1}, {2} : {3}",
                          "{0} = arith.mulf {1}, {2} : {3}"});
    return random.pick(
        {"{0} = arith.divf {1}, {2} : {3}", "{0} = math.tanh {1} : {3}",
         "{0} = arith.maximumf {1}, {2} : {3}",
         "{0} = arith.constant 3.0 : {3}",
         "{0} = arith.addf {1}, {2} fastmath<nnan, ninf> : {3}",
         "{0}c = arith.cmpf olt, {1}, {2} : {3}\n"
         "{0} = arith.select {0}c, {1}, {2} : {3}",
         "{0}i = linalg.index {4} : index\n{0}w = arith.index_cast {0}i : "
         "index to i32\n{0} = arith.sitofp {0}w : i32 to {3}"});
  }

  const char *pickIntegerOp() {
    return random.pick(
        {"{0} = arith.addi {1}, {2} : {3}", "{0} = arith.subi {1}, {2} : {3}",
         "{0} = arith.muli {1}, {2} : {3}", "{0} = arith.andi {1}, {2} : {3}",
         "{0} = arith.ori {1}, {2} : {3}", "{0} = arith.xori {1}, {2} : {3}",
         "{0} = arith.muli {1}, {2} overflow<nsw> : {3}",
         "{0} = arith.shli {1}, {2} : {3}", "{0} = arith.remsi {1}, {2} : {3}",
         "{0}l, {0} = arith.mulsi_extended {1}, {2} : {3}",
         ("{0}i = linalg.index {4} : index\n"
          "{0} = arith.index_cast {0}i : index to {3}")});
  }

  /// Gives its first result.
  Operand addGeneric(const Operand &input) {
    std::vector<Operand> operands = {input, makeOperand(false, true)};
    operands.push_back(random.below(6) ? makeOperand(true)
                                       : operands[random.below(2)]);
    if (random.below(4) == 0)
      operands.push_back(operands[2]);
    auto list = [](llvm::ArrayRef<Operand> some, std::string Operand::*field) {
      return llvm::join(llvm::map_to_vector(some, std::mem_fn(field)), ", ");
    };
    auto ins = llvm::ArrayRef(operands).take_front(2);
    auto outs = llvm::ArrayRef(operands).drop_front(2);
    Operand result = outs.front();
    if (!onMemory) {
      std::string name = formatv("%v{0}", names++);
      body += formatv("{0}:{1} = ", name, outs.size());
      result.name = name + "#0";
      for (auto [i, output] : llvm::enumerate(outs)) {
        results.push_back(formatv("{0}#{1}", name, i));
        resultTypes.push_back(output.type);
      }
    }
    body += formatv(
        "linalg.generic {{indexing_maps = [{0}], iterator_types = "
        "[\"reduction\", \"reduction\", \"reduction\"]} ins({1} : {2}) "
        "outs({3} : {4}) {{\n{5}} {6}\n",
        list(operands, &Operand::map), list(ins, &Operand::name),
        list(ins, &Operand::type), list(outs, &Operand::name),
        list(outs, &Operand::type), makeBlock(operands.size(), outs.size()),
        onMemory ? "" : "-> (" + list(outs, &Operand::type) + ")");
    return result;
  }

  std::string makeBlock(unsigned argumentCount, unsigned yieldCount) {
    std::vector<std::string> parameters, yielded;
    for (unsigned i = 0; i < argumentCount; ++i)
      parameters.push_back(formatv("%x{0}: {1}", i, type.str()));
    std::string block = "^bb0(" + llvm::join(parameters, ", ") + "):\nMARKER\n";
    unsigned count = argumentCount + random.below(6);
    for (unsigned i = argumentCount; i < count; ++i)
      block += makeOp(i) + "\n";
    while (yielded.size() < yieldCount)
      yielded.push_back(
          formatv("%x{0}", random.below(3) ? count - 1 : random.below(count)));
    return formatv("{0}linalg.yield {1} : {2}\n", block,
                   llvm::join(yielded, ", "),
                   llvm::join(std::vector(yieldCount, type.str()), ", "));
  }

  Random random;
  ElementType type;
  bool onMemory;
  std::array<int64_t, 3> loops;
  unsigned names = 0;
  std::vector<std::string> arguments, results, resultTypes;
  std::string body;
};

/// All that an evaluation gives.
std::string describe(llvm::Expected<Evaluation> evaluation) {
  if (!evaluation)
    return "failure: " + toString(evaluation.takeError());
  std::string text = formatv("{0} steps, special {1}", evaluation->steps,
                             evaluation->metSpecialFloat);
  for (std::optional<Output> &argument : evaluation->arguments)
    if (argument)
      evaluation->results.push_back(std::move(*argument));
  for (const Output &output : evaluation->results)
    for (auto [bits, state, bound] : llvm::zip_equal(
             output.tensor.elements, output.states, output.errorBounds))
      text += formatv("; {0} {1} {2}", bits, toString(state),
                      std::bit_cast<uint64_t>(bound));
  return text;
}

TEST(Rows, GiveWhatThePlainOrderGives) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  std::map<llvm::StringRef, int> seen;
  for (unsigned seed = 0; seed < 1200; ++seed) {
    RandomGenerics generics(seed);
    // Each marker is one step, and an op with an effect rules out rows.
    auto run = [&](llvm::StringRef marker, bool allowsRows) {
      Program program =
          llvm::cantFail(parseProgram(generics.text(marker), *context));
      auto function = llvm::cantFail(findFunction(*program, "main"));
      FunctionIndex index;
      for (const Instruction &op :
           llvm::cantFail(index.add(function))->root.regions[0][0].instructions)
        if (llvm::isa<mlir::linalg::GenericOp>(op.op))
          EXPECT_EQ(RowProgram::compile(op).has_value(), allowsRows);
      return describe(evaluate(function, generics.inputs,
                               {.stepLimit = seed % 16 ? 1'000'000U : 3'000U}));
    };
    std::string plain = run("cf.assert %true, \"\"", false);
    ASSERT_EQ(run("arith.xori %true, %true : i1", true), plain)
        << generics.text("");
    for (llvm::StringRef word : {"poison", "uninitialised", "not judged",
                                 "special true", "by zero", "more than"})
      seen[word] += llvm::StringRef(plain).contains(word);
  }
  EXPECT_THAT(seen, testing::Each(testing::Pair(testing::_, testing::Gt(5))));
}

} // namespace
} // namespace shapefuzz::interpreter
