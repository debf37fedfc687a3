#pragma once

#include "core/program.h"
#include "generator/generator.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "oracle/interpreter/interpreter.h"

#include <gmock/gmock.h>

// What the generator's tests share.

namespace shapefuzz {

inline mlir::MLIRContext &context() {
  static std::unique_ptr<mlir::MLIRContext> shared = createContext();
  return *shared;
}

inline Case generate(uint64_t seed, const CaseSpace &space) {
  return llvm::cantFail(generateCase(bytesFromSeed(seed), space, context()));
}

/// A program that is known to parse, and its `@main`.
struct Parsed {
  explicit Parsed(llvm::StringRef text)
      : module(llvm::cantFail(parseProgram(text, context()))),
        main(llvm::cantFail(findFunction(*module, "main"))) {}
  Program module;
  mlir::func::FuncOp main;
};

inline bool anyOp(mlir::func::FuncOp function,
                  llvm::function_ref<bool(mlir::Operation *)> matches) {
  return function
      .walk([&](mlir::Operation *op) {
        return matches(op) ? mlir::WalkResult::interrupt()
                           : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

inline void expectValidAndDefined(llvm::ArrayRef<uint8_t> bytes,
                                  const CaseSpace &space) {
  llvm::Expected<Case> made = generateCase(bytes, space, context());
  ASSERT_TRUE(bool(made)) << toString(made.takeError());
  SCOPED_TRACE(made->program);
  llvm::Expected<Program> program = parseProgram(made->program, context());
  ASSERT_TRUE(bool(program)) << toString(program.takeError());
  mlir::func::FuncOp main = llvm::cantFail(findFunction(**program, "main"));
  EXPECT_FALSE(anyOp(main, [&](mlir::Operation *op) {
    return op != main && mlir::isOpTriviallyDead(op);
  }));
  EXPECT_TRUE(
      main.getNumResults() > 0 ||
      llvm::any_of(main.getArgumentTypes(), llvm::IsaPred<mlir::MemRefType>));
  for (const Inputs &inputs : made->runs) {
    llvm::Expected<Evaluation> evaluation = evaluate(main, inputs);
    ASSERT_TRUE(bool(evaluation)) << toString(evaluation.takeError());
    for (const Output &result : evaluation->results)
      EXPECT_THAT(result.states,
                  testing::Not(testing::Contains(ElementState::Uninitialised)));
  }
}

inline bool hasResultWith(mlir::Operation *op,
                          llvm::function_ref<bool(int64_t)> size) {
  return llvm::any_of(op->getResultTypes(), [&](mlir::Type type) {
    return llvm::isa<mlir::ShapedType>(type) &&
           llvm::any_of(llvm::cast<mlir::ShapedType>(type).getShape(), size);
  });
}

inline bool isReshape(mlir::Operation *op) {
  return llvm::isa_and_present<mlir::tensor::ExpandShapeOp,
                               mlir::tensor::CollapseShapeOp>(op);
}

struct Feature {
  const char *name;
  int leastPercent;
  bool (*matches)(mlir::Operation *);
};

/// Each feature must be in its share of the programs of the first seeds.
inline void expectFeatures(const CaseSpace &space,
                           llvm::ArrayRef<Feature> features, int seeds) {
  std::vector<int> counts(features.size());
  for (int seed = 0; seed < seeds; ++seed) {
    Parsed program(generate(seed, space).program);
    for (auto [feature, count] : llvm::zip(features, counts))
      count += anyOp(program.main, feature.matches);
  }
  for (auto [feature, count] : llvm::zip(features, counts))
    EXPECT_GE(count * 100, feature.leastPercent * seeds) << feature.name;
}

} // namespace shapefuzz
