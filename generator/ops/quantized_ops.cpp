// Matmuls on narrow types. Their narrow tensors stay out of the pool, where ops
// expect whole bytes and room for their constants.

#include "generator/ops/arithmetic.h"
#include "generator/ops/operands.h"
#include "generator/ops/ops.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The loops of a matmul whose reduction is split into groups.
enum Loop : int64_t { M, N, Group, K };

struct GroupedMatmul {
  explicit GroupedMatmul(ProgramBuilder &b) : b(b) {
    loops.push_back(b.choose.pick({16, 1, 4, 32, 20}));
    loops.push_back(b.choose.pick({32, 16, 64, 24}));
    loops.push_back(b.choose.pick({2, 1, 4}));
    loops.push_back(b.choose.pick({32, 32, 64, 16}));
  }

  AffineMap mapOf(ArrayRef<int64_t> used) const { return mapOnto(b, 4, used); }

  Value narrowArgument(ArrayRef<int64_t> used, Type type) const {
    ProgramBuilder::Scope withdrawn(b, b.getBlock());
    Shape shape = shapeUnder(mapOf(used), loops);
    return b.addArgument(RankedTensorType::get(shape, type), shape);
  }

  void add(Value operand, ArrayRef<int64_t> used) {
    structure.inputs.push_back(operand);
    structure.maps.push_back(mapOf(used));
  }

  /// `factor` gives the left and the right one, in f32.
  void finish(function_ref<Value(ArrayRef<Value>, unsigned side)> factor) {
    structure.maps.push_back(mapOf({M, N}));
    structure.inits = {accumulator(b, {loops[M], loops[N]}, b.getF32Type())};
    b.offer(buildGeneric(b, structure, [&](ArrayRef<Value> scalars) {
              Value left = factor(scalars, 0);
              return SmallVector<Value>{
                  combine(b, Combiner::Add, scalars.back(),
                          multiply(b, left, factor(scalars, 1)))};
            }).front());
  }

  void finishPlainly() {
    finish([&](ArrayRef<Value> scalars, unsigned side) {
      return convert(b, scalars[side], b.getF32Type());
    });
  }

  ProgramBuilder &b;
  Shape loops;
  Structure structure;
};

Value buildConverted(ProgramBuilder &b, Value source, Type type,
                     function_ref<Value(Value)> element) {
  Shape shape = b.shapeOf(source);
  AffineMap same = b.getMultiDimIdentityMap(shape.size());
  return buildGeneric(b, {{source}, {b.emptyTensor(shape, type)}, {same, same}},
                      [&](ArrayRef<Value> scalars) {
                        return SmallVector<Value>{element(scalars[0])};
                      })
      .front();
}

Type drawByteFloat(ProgramBuilder &b) {
  return b.choose.pick<Type>(
      {b.getType<Float8E4M3FNUZType>(), b.getType<Float8E4M3FNUZType>(),
       b.getType<Float8E5M2FNUZType>(), b.getType<Float8E4M3FNType>(),
       b.getType<Float8E5M2Type>()});
}

/// IREE takes no 4-bit float as an argument, so its bits come as an integer.
void addScaledMatmul(ProgramBuilder &b) {
  GroupedMatmul matmul(b);
  Type narrow = b.getType<Float4E2M1FNType>();
  for (int64_t row : {M, N})
    matmul.add(
        buildConverted(b, matmul.narrowArgument({row, Group, K}, b.getI4Type()),
                       narrow,
                       [&](Value bits) {
                         return arith::BitcastOp::create(b, narrow, bits);
                       }),
        {row, Group, K});
  for (int64_t row : {M, N})
    matmul.add(
        matmul.narrowArgument({row, Group}, b.getType<Float8E8M0FNUType>()),
        {row, Group});
  matmul.finish([&](ArrayRef<Value> scalars, unsigned side) {
    return arith::ScalingExtFOp::create(b, b.getF32Type(), scalars[side],
                                        scalars[2 + side], nullptr);
  });
}

} // namespace

void addDequantizingMatmul(ProgramBuilder &b) {
  GroupedMatmul matmul(b);
  const Shape &loops = matmul.loops;
  Type type = b.choose.pick<Type>({b.getF16Type(), b.getF32Type()});
  Shape shape = {loops[N], loops[Group], loops[K]};
  AffineMap each = b.getMultiDimIdentityMap(3);
  Structure weights{
      {matmul.narrowArgument({N, Group, K},
                             b.getIntegerType(b.choose.pick({4, 4, 8})))},
      {b.emptyTensor(shape, type)},
      {each}};
  // A scale, and perhaps a zero point.
  for (int64_t count = b.choose.between(1, 2); count > 0; --count) {
    weights.inputs.push_back(operandOf(b, {loops[N], loops[Group]}, type));
    weights.maps.push_back(each.getMajorSubMap(2));
  }
  weights.maps.push_back(each);
  auto dequantize = [&](ArrayRef<Value> scalars) {
    Value whole = (b.choose.chance(50) ? convert : convertUnsigned)(
        b, scalars[0], b.getI32Type());
    Value real = convert(b, whole, type);
    if (scalars.size() == 4)
      real = arith::SubFOp::create(b, real, scalars[2]);
    return SmallVector<Value>{multiply(b, real, scalars[1])};
  };
  matmul.add(operandOf(b, {loops[M], loops[Group], loops[K]}, type),
             {M, Group, K});
  matmul.add(buildGeneric(b, weights, dequantize).front(), {N, Group, K});
  matmul.finishPlainly();
}

void addSmallFloatMatmul(ProgramBuilder &b) {
  if (b.choose.chance(30))
    return addScaledMatmul(b);
  GroupedMatmul matmul(b);
  Type type = drawByteFloat(b);
  for (int64_t row : {M, N}) {
    Shape used =
        b.choose.chance(25) ? Shape{Group, K, row} : Shape{row, Group, K};
    matmul.add(
        b.choose.chance(25)
            ? buildConverted(
                  b,
                  operandOf(b, shapeUnder(matmul.mapOf(used), matmul.loops),
                            b.getF32Type()),
                  type, [&](Value wide) { return convert(b, wide, type); })
            : matmul.narrowArgument(used, type),
        used);
    if (b.choose.chance(20))
      type = drawByteFloat(b);
  }
  matmul.finishPlainly();
}

} // namespace shapefuzz
