#include "targets/iree/kernels/inner_tiled.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "targets/iree/kernels/interface.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz::iree {

using namespace mlir;

namespace {

/// The sizes of a product, and for each operand the two that it has.
enum Axis : uint8_t { M, N, K };
using Extents = std::array<int64_t, 3>;
constexpr std::array<Axis, 2> kAxes[] = {{M, K}, {K, N}, {M, N}};

/// What the `kind` attribute says.
struct Kind {
  enum Family : uint8_t { Mfma, Rdna3Wmma, LaterWmma, Nvidia };

  Family family = Mfma;
  Extents instruction = {};
  /// A data-tiled op is this many instructions in each lane.
  Extents repeats = {1, 1, 1};
  bool isDataTiled = false;
  /// The instruction is given the transposed product.
  bool isColumnMajor = false;
};

std::optional<Kind> kindOf(Operation *op) {
  static const llvm::Regex kName("(MFMA|WMMAR[34]|NV_WMMA|WMMA|NV_MMA_SYNC)_[A-"
                                 "Z0-9]+_([0-9]+)x([0-9]+)x([0-9]+)_");
  auto attribute = op->getAttrOfType<OpaqueAttr>("kind");
  StringRef text = attribute ? attribute.getAttrData() : "";
  SmallVector<StringRef> groups;
  if (!kName.match(text, &groups) || op->getNumOperands() != 3 ||
      text.contains("interleaving_intrinsics_m") ||
      text.contains("interleaving_intrinsics_n") ||
      text.contains("subgroups_k"))
    return std::nullopt;
  // Old releases call the instructions of RDNA3 just WMMA.
  Kind kind{.family = groups[1] == "MFMA"            ? Kind::Mfma
                      : groups[1].starts_with("NV_") ? Kind::Nvidia
                      : groups[1] != "WMMAR4" && groups[4] == "16"
                          ? Kind::Rdna3Wmma
                          : Kind::LaterWmma,
            .isDataTiled = text.starts_with("data_tiled"),
            .isColumnMajor = text.contains("col_major = true")};
  for (Axis axis : {M, N, K}) {
    groups[2 + axis].getAsInteger(10, kind.instruction[axis]);
    for (StringRef key : {" intrinsics_", " unroll_"})
      text.split((key + Twine("mnk"[axis]) + " = ").str())
          .second.consumeInteger(10, kind.repeats[axis]);
  }
  return kind;
}

class InnerTiled {
public:
  InnerTiled(Operation *op, const Kind &kind)
      : op(op), kind(kind), builder(op->getLoc(), op),
        maps(op->getAttrOfType<ArrayAttr>("indexing_maps")
                 .getAsValueRange<AffineMapAttr>()) {}

  /// Null if its tiles have an unknown form.
  Value replacement() {
    int64_t lanes = kind.family == Kind::Mfma ? 64 : 32;
    int64_t whole = kind.instruction[M] * kind.instruction[N];
    int64_t count = countElements(tileOf(2)).value_or(0);
    if (count == whole && !kind.isDataTiled)
      return contraction();
    if (kind.family == Kind::Nvidia)
      return nullptr;
    // Older releases count both halves of a register: see `instruction`.
    if (hasHalfSums() && count * lanes == 2 * whole)
      count /= 2;
    return count * lanes == whole * kind.repeats[M] * kind.repeats[N]
               ? instructions()
               : nullptr;
  }

private:
  bool hasHalfSums() const {
    return kind.family == Kind::Rdna3Wmma &&
           typeOf(2).getElementTypeBitWidth() == 16;
  }
  ShapedType typeOf(unsigned operand) const {
    return cast<ShapedType>(op->getOperand(operand).getType());
  }
  ArrayRef<int64_t> tileOf(unsigned operand) const {
    return typeOf(operand).getShape().drop_front(maps[operand].getNumResults());
  }

  /// For each dimension of the operand, its place in a tile in plain order.
  Shape orderOf(unsigned operand) const {
    auto all = op->getAttrOfType<ArrayAttr>("permutations");
    Attribute inTile =
        all ? all[operand]
            : op->getAttr(std::array{"lhs_permutation", "rhs_permutation",
                                     "acc_permutation"}[operand]);
    Shape order = llvm::to_vector<6>(llvm::seq(typeOf(operand).getRank()));
    int64_t outer = maps[operand].getNumResults();
    if (inTile)
      for (auto [place, dim] :
           llvm::zip(llvm::drop_begin(order, outer),
                     cast<DenseI64ArrayAttr>(inTile).asArrayRef()))
        place = outer + dim;
    return order;
  }

  Value asVector(unsigned operand) {
    ShapedType type = typeOf(operand);
    if (isa<VectorType>(type))
      return op->getOperand(operand);
    return vector::TransferReadOp::create(
        builder, VectorType::get(type.getShape(), type.getElementType()),
        op->getOperand(operand), zerosFor(operand), /*padding=*/std::nullopt);
  }

  Value asResult(Value sum) {
    return isa<VectorType>(typeOf(2))
               ? sum
               : vector::TransferWriteOp::create(builder, sum,
                                                 op->getOperand(2), zerosFor(2))
                     .getResult();
  }

  Value reshape(Value vector, ArrayRef<int64_t> shape) {
    return vector::ShapeCastOp::create(
        builder, VectorType::get(shape, getElementTypeOrSelf(vector)), vector);
  }

  /// Tiles that are matrices stay in their tensors, which may have dynamic
  /// sizes. Those whose rows or columns are split go through vectors.
  Value contraction() {
    bool staysOnTensors = !isa<VectorType>(typeOf(2)) &&
                          llvm::all_of(llvm::seq(3U), [&](unsigned operand) {
                            return tileOf(operand).size() == 2;
                          });
    unsigned loops = maps.front().getNumDims();
    SmallVector<AffineMap> extended;
    SmallVector<Value> operands = op->getOperands();
    for (auto [operand, map] : llvm::enumerate(maps)) {
      auto [rows, columns] = kAxes[operand];
      Shape order = orderOf(operand);
      if (staysOnTensors && !llvm::is_sorted(order))
        std::swap(rows, columns);
      Shape shape(typeOf(operand).getShape().take_front(map.getNumResults()));
      llvm::append_values(shape, kind.instruction[rows],
                          kind.instruction[columns]);
      if (staysOnTensors
              ? typeOf(operand).getShape() != ArrayRef(shape)
              : !typeOf(operand).hasStaticShape() ||
                    typeOf(operand).getNumElements() != countElements(shape))
        return nullptr;
      if (!staysOnTensors)
        operands[operand] =
            reshape(vector::TransposeOp::create(builder, asVector(operand),
                                                invertPermutationVector(order)),
                    shape);
      SmallVector<AffineExpr> results(map.getResults());
      for (Axis axis : {rows, columns})
        results.push_back(builder.getAffineDimExpr(loops + axis));
      extended.push_back(
          AffineMap::get(loops + 3, 0, results, op->getContext()));
    }
    SmallVector<utils::IteratorType> iterators;
    SmallVector<Attribute> vectorIterators;
    for (unsigned loop = 0; loop < loops + 3; ++loop) {
      bool isParallel = extended.back().isFunctionOfDim(loop);
      iterators.push_back(isParallel ? utils::IteratorType::parallel
                                     : utils::IteratorType::reduction);
      vectorIterators.push_back(builder.getAttr<vector::IteratorTypeAttr>(
          isParallel ? vector::IteratorType::parallel
                     : vector::IteratorType::reduction));
    }
    if (staysOnTensors)
      return linalg::GenericOp::create(
                 builder, op->getResultTypes(), ArrayRef(operands).drop_back(),
                 operands.back(), extended, iterators, multiplyAndAdd)
          .getResult(0);
    Value sum = vector::ContractionOp::create(
        builder, operands[0], operands[1], operands[2],
        builder.getAffineMapArrayAttr(extended),
        builder.getArrayAttr(vectorIterators));
    return asResult(vector::TransposeOp::create(
        builder,
        reshape(sum, applyPermutation(typeOf(2).getShape(),
                                      invertPermutationVector(orderOf(2)))),
        orderOf(2)));
  }

  static void multiplyAndAdd(OpBuilder &body, Location at,
                             ValueRange elements) {
    auto widen = [&](Value element) {
      return convertScalarToDtype(body, at, element, elements[2].getType(),
                                  /*isUnsignedCast=*/false);
    };
    ArithBuilder arith(body, at);
    Value left = widen(elements[0]);
    linalg::YieldOp::create(
        body, at, arith.add(elements[2], arith.mul(left, widen(elements[1]))));
  }

  SmallVector<Value> zerosFor(unsigned operand) {
    SmallVector<Value> zeros(typeOf(operand).getRank(),
                             arith::ConstantIndexOp::create(builder, 0));
    return zeros;
  }

  /// The operand as a vector with the outer dimensions, then one for each of
  /// the two that are repeated, and last the lane's registers.
  Value registersOf(unsigned operand, Axis first, Axis second) {
    ShapedType type = typeOf(operand);
    Shape shape(type.getShape().take_front(maps[operand].getNumResults()));
    llvm::append_values(shape, kind.repeats[first], kind.repeats[second],
                        *countElements(tileOf(operand)) / kind.repeats[first] /
                            kind.repeats[second]);
    return reshape(asVector(operand), shape);
  }

  Value instruction(Value left, Value right, Value sum) {
    // RDNA3 keeps a 16-bit sum in one half of each of eight registers.
    if (hasHalfSums() && cast<VectorType>(sum.getType()).getNumElements() == 8)
      return vector::DeinterleaveOp::create(
                 builder,
                 instruction(left, right,
                             vector::InterleaveOp::create(builder, sum, sum)))
          .getRes1();
    if (kind.isColumnMajor)
      std::swap(left, right);
    OperationState state(
        op->getLoc(), kind.family == Kind::Mfma ? "amdgpu.mfma" : "amdgpu.wmma",
        {left, right, sum}, sum.getType());
    for (Axis axis : {M, N, K})
      state.addAttribute(StringRef("mnk").substr(axis, 1),
                         builder.getI32IntegerAttr(kind.instruction[axis]));
    return builder.insert(Operation::create(state))->getResult(0);
  }

  Value instructions() {
    Shape trips(maps.front().getNumDims());
    for (auto [operand, map] : llvm::enumerate(maps)) {
      if (!typeOf(operand).hasStaticShape())
        return nullptr;
      for (unsigned dim = 0; dim < map.getNumResults(); ++dim)
        trips[map.getDimPosition(dim)] = typeOf(operand).getDimSize(dim);
    }
    size_t loops = trips.size();
    llvm::append_range(trips, kind.repeats);
    constexpr std::array<Axis, 2> kOrders[] = {{M, K}, {N, K}, {M, N}};
    std::array<Value, 3> registers;
    for (auto [operand, order] : llvm::enumerate(kOrders))
      registers[operand] = registersOf(operand, order[0], order[1]);
    for (int64_t step = 0; step < countElements(trips); ++step) {
      Shape point = coordinatesOf(step, trips);
      std::array<Value, 3> parts;
      Shape place;
      for (auto [operand, order] : llvm::enumerate(kOrders)) {
        place = maps[operand].compose(ArrayRef(point).take_front(loops));
        llvm::append_values(place, point[loops + order[0]],
                            point[loops + order[1]]);
        parts[operand] =
            vector::ExtractOp::create(builder, registers[operand], place);
      }
      registers[2] = vector::InsertOp::create(
          builder, instruction(parts[0], parts[1], parts[2]), registers[2],
          place);
    }
    return asResult(reshape(registers[2], typeOf(2).getShape()));
  }

  Operation *op;
  Kind kind;
  ImplicitLocOpBuilder builder;
  SmallVector<AffineMap> maps;
};

} // namespace

llvm::Error replaceInnerTiledOps(func::FuncOp kernel) {
  for (StringRef name : {"iree_codegen.inner_tiled", "iree_gpu.multi_mma"})
    for (Operation *op : opsNamed(kernel, name)) {
      kernel.getContext()->loadDialect<amdgpu::AMDGPUDialect>();
      std::optional<Kind> kind = kindOf(op);
      Value result = kind ? InnerTiled(op, *kind).replacement() : nullptr;
      if (!result)
        return unsupported("the tiles of this " + name + " are not modelled");
      IRRewriter(op).replaceOp(op, result);
    }
  return llvm::Error::success();
}

} // namespace shapefuzz::iree
