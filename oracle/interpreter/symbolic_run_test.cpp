#include "oracle/interpreter/symbolic_run.h"

#include "core/program.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using llvm::StringRef;

/// Of a function with this body, which reads %in and writes %out.
std::optional<SymbolicRun> runOf(StringRef body, StringRef type = "f32") {
  static const auto kContext = createContext();
  Program program = llvm::cantFail(parseProgram(
      llvm::formatv("!in = memref<8x{0}>\n!out = memref<2x{0}>\n!t = {0}\n"
                    "func.func @main(%in: !in, %out: !out) {{\n"
                    "%c0 = arith.constant 0 : index\n"
                    "%c1 = arith.constant 1 : index\n"
                    "%c2 = arith.constant 2 : index\n"
                    "%a = affine.load %in[0] : !in\n"
                    "%b = affine.load %in[1] : !in\n"
                    "%c = affine.load %in[2] : !in\n{1}\nreturn\n}",
                    type, body)
          .str(),
      *kContext));
  mlir::func::FuncOp function = lookupFunction(*program, "main");
  Inputs inputs;
  for (mlir::Type argument : function.getArgumentTypes()) {
    auto memref = llvm::cast<mlir::MemRefType>(argument);
    inputs.emplace_back(*ElementType::of(memref.getElementType()),
                        Shape(memref.getShape()));
    inputs.back().elements.resize(memref.getNumElements());
  }
  return SymbolicRun::of(function, inputs, 100'000);
}

/// Each computes %r.
bool proves(StringRef before, StringRef after, StringRef type = "f32") {
  StringRef store = "\naffine.store %r, %out[0] : !out";
  return runOf((before + store).str(), type)
      .value()
      .isRefinedBy(runOf((after + store).str(), type).value());
}

std::string twice(StringRef first, StringRef second, StringRef order) {
  return llvm::formatv("%s = arith.{0} %{2}, %{3} : !t\n"
                       "%r = arith.{1} %s, %{4} : !t",
                       first, second, order[0], order[1], order[2]);
}

TEST(SymbolicRun, ProvesOnlyTheRegroupingOfOneReduction) {
  for (const auto &[type, ops] :
       {std::pair("f32", std::vector<StringRef>{"addf", "mulf", "maximumf",
                                                "minimumf", "subf", "divf"}),
        std::pair("i32",
                  std::vector<StringRef>{"addi", "muli", "maxsi", "maxui",
                                         "xori", "andi", "subi"})})
    for (StringRef first : ops)
      for (StringRef second : ops) {
        SCOPED_TRACE((first + " " + second).str());
        bool commutes = !first.starts_with("sub") && !first.starts_with("div");
        std::string before = twice(first, second, "abc");
        EXPECT_TRUE(proves(before, before, type));
        EXPECT_EQ(proves(before, twice(first, second, "bac"), type), commutes);
        EXPECT_FALSE(proves(before, twice(first, second, "abb"), type));
        if (first == second)
          EXPECT_EQ(proves(before, twice(first, second, "cba"), type),
                    commutes);
        else
          EXPECT_FALSE(proves(before, twice(second, first, "abc"), type));
      }
}

TEST(SymbolicRun, DropsANeutralConstantAndNoOther) {
  auto plus = [](StringRef constant) {
    return ("%k = arith.constant " + constant +
            " : f32\n%s = arith.addf %a, %k : f32\n%r = arith.addf %s, %b : "
            "f32")
        .str();
  };
  EXPECT_TRUE(proves("%r = arith.addf %a, %b : f32", plus("0.0")));
  EXPECT_FALSE(proves("%r = arith.addf %a, %b : f32", plus("1.0")));
}

TEST(SymbolicRun, TellsPredicatesApart) {
  auto pick = [](StringRef predicate) {
    return ("%p = arith.cmpi " + predicate +
            ", %a, %b : i32\n%r = arith.select %p, %a, %c : i32")
        .str();
  };
  EXPECT_TRUE(proves(pick("slt"), pick("slt"), "i32"));
  EXPECT_FALSE(proves(pick("slt"), pick("ult"), "i32"));
}

TEST(SymbolicRun, HoldsThreadsToEachElementAndItsSource) {
  auto launch = [](StringRef threads, StringRef from, StringRef to) {
    return runOf(("gpu.launch blocks(%x, %y, %z) in (%l = %c1, %m = %c1, %n = "
                  "%c1) threads(%i, %j, %k) in (%p = " +
                  threads + ", %q = %c1, %r = %c1) {\n%v = memref.load %in[" +
                  from + "] : !in\nmemref.store %v, %out[" + to +
                  "] : !out\ngpu.terminator\n}")
                     .str());
  };
  SymbolicRun source =
      runOf("affine.store %a, %out[0] : !out\naffine.store %b, %out[1] : !out")
          .value();
  EXPECT_TRUE(source.isRefinedBy(launch("%c2", "%i", "%i").value()));
  EXPECT_FALSE(source.isRefinedBy(launch("%c1", "%i", "%i").value()));
  EXPECT_FALSE(source.isRefinedBy(launch("%c2", "%c0", "%i").value()));
  // The inputs are all zero, so only their being unknowns shows this race.
  EXPECT_FALSE(launch("%c2", "%i", "%c0"));
}

TEST(SymbolicRun, GivesUpWhereAnIndexIsData) {
  EXPECT_FALSE(runOf("%i = arith.index_cast %a : i32 to index\n"
                     "memref.store %b, %out[%i] : !out",
                     "i32"));
}

} // namespace
} // namespace shapefuzz
