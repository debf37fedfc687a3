#include "oracle/interpreter/attention.h"

#include "core/program.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

#include <numbers>

namespace shapefuzz {

using namespace mlir;

namespace {

/// A value, indexed by the loops of the whole op.
struct Operand {
  Value value;
  AffineMap map;

  Type type() const { return getElementTypeOrSelf(value); }
};

class Expansion {
public:
  Expansion(Operation *op, ArrayRef<Operand> given, bool isBase2)
      : builder(op->getLoc(), op), given(given), isBase2(isBase2) {}

  /// The scores, in the base of `exponential`.
  Operand scores(const Operand *mask, Type type) {
    const Operand &query = given[0];
    const Operand &key = given[1];
    Value scale = inBase(given[3].value);
    Operand scaled = compute({query}, query, [&](ValueRange x) {
      return apply<arith::MulFOp>(x[0], convert(scale, query.type()));
    });
    // The loops that only the query and the key have are summed over.
    AffineMap map = mapOf([&](unsigned loop) {
      return (query.map.isFunctionOfDim(loop) ||
              key.map.isFunctionOfDim(loop)) &&
             (!query.map.isFunctionOfDim(loop) ||
              !key.map.isFunctionOfDim(loop) ||
              given[2].map.isFunctionOfDim(loop));
    });
    Operand products = contract(scaled, key, fill(map, type, 0));
    if (!mask)
      return products;
    return compute({*mask}, products, [&](ValueRange x) {
      if (isa<FloatType>(x[0].getType()))
        return apply<arith::AddFOp>(x[1], inBase(convert(x[0], type)));
      return apply<arith::SelectOp>(convert(x[0], builder.getI1Type()), x[1],
                                    constant(type, -INFINITY));
    });
  }

  /// Takes the scores into a running sum of values, maximum and sum of weights.
  std::array<Operand, 3> accumulate(const Operand &scores, const Operand &total,
                                    const Operand &max, const Operand &sum) {
    Operand newMax = compute({scores}, max, [&](ValueRange x) {
      return apply<arith::MaximumFOp>(convert(x[0], max.type()), x[1]);
    });
    auto weigh = [&](const Operand &exponents) {
      return compute({newMax}, exponents, [&](ValueRange x) {
        Value below =
            apply<arith::SubFOp>(x[1], convert(x[0], exponents.type()));
        return isBase2 ? apply<math::Exp2Op>(below) : apply<math::ExpOp>(below);
      });
    };
    Operand decay = weigh(max);
    auto rescale = [&](const Operand &old) {
      return compute({decay}, old, [&](ValueRange x) {
        return apply<arith::MulFOp>(convert(x[0], old.type()), x[1]);
      });
    };
    Operand weights = weigh(scores);
    Operand narrow =
        compute({weights}, fill(weights.map, given[2].type(), 0),
                [&](ValueRange x) { return convert(x[0], given[2].type()); });
    return {contract(narrow, given[2], rescale(total)), newMax,
            compute({weights}, rescale(sum), [&](ValueRange x) {
              return apply<arith::AddFOp>(convert(x[0], sum.type()), x[1]);
            })};
  }

  Value attend(const Operand *mask, const Operand &output) {
    Type wide = output.type().isF64() ? output.type() : builder.getF32Type();
    Operand all = scores(mask, wide);
    AffineMap rows = mapOf([&](unsigned loop) {
      return all.map.isFunctionOfDim(loop) && output.map.isFunctionOfDim(loop);
    });
    Operand zeros = compute(
        {}, output, [&](ValueRange) { return constant(output.type(), 0); });
    // A finite maximum keeps a row that starts with masked scores from NaN.
    auto [total, max, sum] = accumulate(
        all, zeros, fill(rows, wide, std::numeric_limits<float>::lowest()),
        fill(rows, wide, 0));
    return compute({sum}, total,
                   [&](ValueRange x) {
                     return convert(
                         apply<arith::DivFOp>(convert(x[1], wide), x[0]),
                         output.type());
                   })
        .value;
  }

private:
  template <typename Op, typename... Values>
  Value apply(Values... operands) {
    return Op::create(builder, operands...);
  }

  Value constant(Type type, double number) {
    return arith::ConstantOp::create(builder,
                                     builder.getFloatAttr(type, number));
  }

  Value convert(Value value, Type type) {
    return convertScalarToDtype(builder, builder.getLoc(), value, type,
                                /*isUnsignedCast=*/false);
  }

  Value inBase(Value value) {
    return isBase2 ? apply<arith::MulFOp>(
                         value, constant(value.getType(), std::numbers::log2e))
                   : value;
  }

  AffineMap mapOf(function_ref<bool(unsigned)> hasLoop) {
    unsigned loops = given[0].map.getNumDims();
    return AffineMap::getMultiDimMapWithTargets(
        loops, llvm::filter_to_vector(llvm::seq(loops), hasLoop),
        builder.getContext());
  }

  OpFoldResult sizeOf(AffineExpr loop) {
    for (const Operand &operand : given)
      if (std::optional<unsigned> dim = operand.map.getResultPosition(loop))
        return tensor::getMixedSize(builder, builder.getLoc(), operand.value,
                                    *dim);
    llvm_unreachable("mapOf takes loops of the operands");
  }

  Operand fill(AffineMap map, Type type, double number) {
    Value empty = tensor::EmptyOp::create(
        builder,
        llvm::map_to_vector(map.getResults(),
                            [&](AffineExpr loop) { return sizeOf(loop); }),
        type);
    return {linalg::FillOp::create(builder, constant(type, number), empty)
                .getResult(0),
            map};
  }

  /// `body` gets an element of each input, and then one of `init`.
  Operand compute(ArrayRef<Operand> inputs, const Operand &init,
                  function_ref<Value(ValueRange)> body) {
    SmallVector<Value> values;
    SmallVector<AffineMap> maps;
    for (const Operand &input : inputs) {
      values.push_back(input.value);
      maps.push_back(input.map);
    }
    maps.push_back(init.map);
    maps = compressUnusedDims(maps);
    auto iterators = llvm::map_to_vector(
        llvm::seq(maps.back().getNumDims()), [&](unsigned loop) {
          return maps.back().isFunctionOfDim(loop)
                     ? utils::IteratorType::parallel
                     : utils::IteratorType::reduction;
        });
    auto generic = linalg::GenericOp::create(
        builder, init.value.getType(), values, init.value, maps, iterators,
        [&](OpBuilder &inner, Location, ValueRange elements) {
          OpBuilder::InsertionGuard guard(builder);
          builder.setInsertionPointToEnd(inner.getInsertionBlock());
          linalg::YieldOp::create(builder, body(elements));
        });
    return {generic.getResult(0), init.map};
  }

  Operand contract(const Operand &left, const Operand &right,
                   const Operand &init) {
    return compute({left, right}, init, [&](ValueRange x) {
      return apply<arith::AddFOp>(
          x[2], apply<arith::MulFOp>(convert(x[0], init.type()),
                                     convert(x[1], init.type())));
    });
  }

  ImplicitLocOpBuilder builder;
  /// The query, the key, the value, the scale, perhaps a mask, and the outputs.
  ArrayRef<Operand> given;
  bool isBase2;
};

bool keepsScores(Region &region) {
  return region.empty() ||
         region.front().back().getOperand(0) == region.getArgument(0);
}

constexpr size_t kInputs = 4;

bool isReplaceable(Operation &op) {
  if (op.isRegistered() ||
      !op.getName().getStringRef().ends_with("attention") ||
      op.getName().getDialectNamespace() != "iree_linalg_ext")
    return false;
  auto maps = op.getAttrOfType<ArrayAttr>("indexing_maps");
  return maps && maps.size() == op.getNumOperands() && op.getNumResults() > 0 &&
         llvm::all_of(op.getRegions(), keepsScores);
}

} // namespace

OwningOpRef<ModuleOp> withoutAttention(func::FuncOp function) {
  auto module = dyn_cast_if_present<ModuleOp>(function->getParentOp());
  if (!module || function.isExternal() ||
      llvm::none_of(function.front(), isReplaceable))
    return nullptr;
  OwningOpRef<ModuleOp> copy = module.clone();
  lookupFunction(*copy, function.getName()).walk(replaceAttention);
  return copy;
}

void replaceAttention(Operation *op) {
  if (!isReplaceable(*op))
    return;
  auto maps = op->getAttrOfType<ArrayAttr>("indexing_maps");
  size_t outputs = op->getNumResults();
  op->getContext()
      ->loadDialect<linalg::LinalgDialect, math::MathDialect,
                    tensor::TensorDialect>();
  SmallVector<Operand> given;
  for (auto [value, map] :
       llvm::zip(op->getOperands(), maps.getAsValueRange<AffineMapAttr>()))
    given.push_back({value, map});
  const Operand *mask =
      given.size() > kInputs + outputs ? &given[kInputs] : nullptr;
  auto config = op->getAttrOfType<DictionaryAttr>("decomposition_config");
  auto base2 = config ? config.getAs<BoolAttr>("use_exp2") : nullptr;
  Expansion expansion(op, given, !base2 || base2.getValue());
  SmallVector<Value> results;
  if (outputs == 1) {
    results.push_back(expansion.attend(mask, given.back()));
  } else {
    ArrayRef<Operand> state = ArrayRef(given).take_back(3);
    for (const Operand &result :
         expansion.accumulate(expansion.scores(mask, state[0].type()), state[0],
                              state[1], state[2]))
      results.push_back(result.value);
  }
  op->replaceAllUsesWith(results);
  op->erase();
}

} // namespace shapefuzz
