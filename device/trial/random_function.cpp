#include "device/trial/random_function.h"

#include "device/trial/function_writer.h"
#include "device/trial/kernel_runner.h"

namespace shapefuzz::trial {

std::string ValueType::text() const {
  static constexpr const char *floats[] = {"", "half", "bfloat", "float",
                                           "double"};
  std::string element = isFloat() ? floats[kind] : "i" + std::to_string(width);
  return length == 1 ? element : llvm::formatv("<{0} x {1}>", length, element);
}

const llvm::fltSemantics &ValueType::format() const {
  return kind == Half     ? llvm::APFloat::IEEEhalf()
         : kind == Bfloat ? llvm::APFloat::BFloat()
         : kind == Float  ? llvm::APFloat::IEEEsingle()
                          : llvm::APFloat::IEEEdouble();
}

namespace {

class Generator : FunctionWriter {
public:
  explicit Generator(uint64_t seed) : FunctionWriter(seed) {}

  RandomFunction generate() {
    // A few types for each function, so that values meet again.
    for (unsigned i = 0; i < 3; ++i)
      palette.push_back(anyType());
    for (unsigned i = 0, count = 2 + below(6); i < count; ++i)
      output(expression(someType(), 1 + below(3)));
    return std::move(result);
  }

private:
  ValueType anyType() {
    ValueType type{ValueType::Integer,
                   pick({1U, 8U, 16U, 16U, 32U, 32U, 32U, 64U, 64U})};
    if (percent(45))
      type = pick<ValueType>({{ValueType::Half, 16},
                              {ValueType::Half, 16},
                              {ValueType::Bfloat, 16},
                              {ValueType::Float, 32},
                              {ValueType::Float, 32},
                              {ValueType::Double, 64}});
    return type.withLength(pick({1U, 1U, 1U, 1U, 2U, 2U, 3U, 4U}));
  }
  ValueType someType() {
    return percent(80) ? palette[below(palette.size())] : anyType();
  }

  Value expression(ValueType type, unsigned depth) {
    if (depth == 0 || percent(8)) {
      auto matching = llvm::to_vector(llvm::make_filter_range(
          visible, [&](const Value &v) { return v.type == type; }));
      if (!matching.empty() && percent(40))
        return matching[below(matching.size())];
      return percent(25) ? constant(type) : visible.emplace_back(input(type));
    }
    using Rule = Value (Generator::*)(ValueType, unsigned);
    Rule rule = type.isFloat()    ? &Generator::floatOp
                : type.width == 1 ? &Generator::predicate
                                  : &Generator::integerOp;
    if (percent(40))
      rule =
          pick<Rule>({&Generator::conversion, &Generator::conversion,
                      &Generator::conversion, &Generator::conversion,
                      &Generator::selection, &Generator::selection,
                      &Generator::reinterpretation, &Generator::rearrangement,
                      &Generator::rearrangement, &Generator::branch,
                      &Generator::loop, &Generator::throughMemory,
                      &Generator::atomicUpdate, &Generator::call});
    return visible.emplace_back((this->*rule)(type, depth - 1));
  }

  Value predicate(ValueType type, unsigned depth) {
    ValueType compared = someType().withLength(type.length);
    Value a = expression(compared, depth), b = expression(compared, depth);
    if (compared.width == 1)
      return binary(pick({"and", "or", "xor"}), a, b);
    if (!compared.isFloat())
      return compare(
          pick({"icmp eq", "icmp ne", "icmp slt", "icmp sle", "icmp sgt",
                "icmp sge", "icmp ult", "icmp ule", "icmp ugt", "icmp uge"}),
          a, b);
    if (percent(20))
      return intrinsic(type, "is.fpclass",
                       {a, splat(i32, below(256) << 2 | pick({0, 3}))});
    return compare(
        pick({"fcmp oeq", "fcmp one", "fcmp olt", "fcmp ole", "fcmp ogt",
              "fcmp oge", "fcmp ord", "fcmp uno", "fcmp ueq", "fcmp une",
              "fcmp ult", "fcmp ule", "fcmp ugt", "fcmp uge"}),
        a, b);
  }

  Value integerOp(ValueType type, unsigned depth) {
    Value a = expression(type, depth);
    switch (below(14)) {
    case 0:
      return intrinsic(
          type,
          pick({"ctpop", "bitreverse", type.width > 8 ? "bswap" : "ctpop"}),
          {a});
    case 1:
      return intrinsic(type, pick({"ctlz", "cttz", "abs"}), {a, splat(i1, 0)});
    case 2: // Narrow operands select 24-bit and sub-dword instructions.
      return binary(pick({"lshr", "ashr"}),
                    binary("shl", a, splat(type, 8 * below(type.width / 8))),
                    splat(type, 8 * below(type.width / 8)));
    default:
      break;
    }
    Value b = expression(type, depth);
    switch (below(12)) {
    case 0:
    case 1:
      return binary(pick({"shl", "lshr", "ashr"}), a,
                    binary("and", b, splat(type, type.width - 1)));
    case 2: {
      // Division by zero is undefined, and so is that of the minimum by -1.
      Value isSafe =
          compare("icmp ugt", binary("add", b, splat(type, 1)), splat(type, 1));
      return binary(pick({"udiv", "sdiv", "urem", "srem"}), a,
                    select(isSafe, b, splat(type, 3)));
    }
    case 3:
    case 4:
      return intrinsic(type, pick({"smin", "smax", "umin", "umax"}), {a, b});
    case 5:
      return intrinsic(
          type, pick({"sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"}), {a, b});
    case 6:
      return intrinsic(type, pick({"fshl", "fshr"}),
                       {a, b, expression(type, depth)});
    default:
      return binary(
          pick({"add", "add", "sub", "mul", "mul", "and", "or", "xor"}), a, b);
    }
  }

  Value floatOp(ValueType type, unsigned depth) {
    Value a = expression(type, depth);
    switch (below(12)) {
    case 0:
      return emit(type, "fneg {0}", a.typed());
    case 1:
    case 2:
      return intrinsic(type,
                       pick({"fabs", "fabs", "sqrt", "floor", "ceil", "trunc",
                             "roundeven", "round"}),
                       {a});
    default:
      break;
    }
    Value b = expression(type, depth);
    switch (below(10)) {
    case 0:
      return intrinsic(type, pick({"minimum", "maximum"}), {a, b});
    case 1: // Which zero these return is open; adding +0 settles it.
      return binary("fadd", intrinsic(type, pick({"minnum", "maxnum"}), {a, b}),
                    splat(type, 0));
    case 2:
      return intrinsic(type, "copysign", {a, withoutNan(b)});
    case 3:
    case 4:
      return intrinsic(type, "fma", {a, b, expression(type, depth)});
    default:
      return binary(pick({"fadd", "fadd", "fsub", "fmul", "fmul", "fdiv"}), a,
                    b);
    }
  }

  Value conversion(ValueType type, unsigned depth) {
    ValueType from = someType().withLength(type.length);
    Value a = expression(from, depth);
    if (from.isFloat() && !type.isFloat())
      return intrinsic(type, pick({"fptosi.sat", "fptoui.sat"}), {a});
    if (!from.isFloat() && type.isFloat())
      return cast(pick({"sitofp", "uitofp"}), a, type);
    if (from.width == type.width)
      return from == type
                 ? a
                 : cast("fptrunc",
                        cast("fpext", a, {ValueType::Float, 32, type.length}),
                        type);
    if (from.width > type.width)
      return cast(type.isFloat() ? "fptrunc" : "trunc", a, type);
    return cast(type.isFloat() ? "fpext" : pick({"zext", "sext"}), a, type);
  }

  Value reinterpretation(ValueType type, unsigned depth) {
    ValueType from = anyType();
    unsigned bits = type.width * type.length;
    if (from.width == 1 || type.width == 1 || bits % from.width != 0 ||
        bits / from.width > 8)
      return conversion(type, depth);
    Value a = expression(from.withLength(bits / from.width), depth);
    Value b = cast("bitcast", from.isFloat() ? withoutNan(a) : a, type);
    return type.isFloat() ? withoutNan(b) : b;
  }

  Value selection(ValueType type, unsigned depth) {
    Value condition =
        expression(percent(50) ? i1 : type.withIntegers(1), depth);
    Value a = expression(type, depth), b = expression(type, depth);
    return select(condition, a, b);
  }

  Value indexBelow(unsigned limit, unsigned depth) {
    return percent(40)
               ? splat(i32, below(limit))
               : binary("urem", expression(i32, depth), splat(i32, limit));
  }

  Value rearrangement(ValueType type, unsigned depth) {
    if (type.length == 1) {
      unsigned length = pick({2U, 4U, 8U});
      Value vector =
          expression(type.withLength(length), length == 8 ? 0 : depth);
      if (!type.isFloat() && percent(30))
        return intrinsic(type,
                         pick({"vector.reduce.add", "vector.reduce.smax",
                               "vector.reduce.umin", "vector.reduce.xor"}),
                         {vector});
      return emit(type, "extractelement {0}, {1}", vector.typed(),
                  indexBelow(length, depth).typed());
    }
    Value a = expression(type, depth);
    if (percent(50)) {
      Value element = expression(type.withLength(1), depth);
      return emit(type, "insertelement {0}, {1}, {2}", a.typed(),
                  element.typed(), indexBelow(type.length, depth).typed());
    }
    Value b = expression(type, depth);
    std::vector<std::string> mask(type.length);
    for (std::string &index : mask)
      index = splat(i32, below(2 * type.length)).typed();
    return emit(type, "shufflevector {0}, {1}, <{2} x i32> <{3}>", a.typed(),
                b.typed(), type.length, llvm::join(mask, ", "));
  }

  Value branch(ValueType type, unsigned depth) {
    std::string arms[] = {freshName(), freshName()}, join = freshName();
    line(llvm::formatv("br {0}, label %{1}, label %{2}",
                       expression(i1, depth).typed(), arms[0], arms[1]));
    size_t outside = visible.size();
    for (std::string &arm : arms) {
      beginBlock(arm);
      Value value = expression(type, depth);
      line("br label %" + join);
      arm = llvm::formatv("[{0}, %{1}]", value.name, block);
      visible.resize(outside);
    }
    beginBlock(join);
    return emit(type, "phi {0} {1}, {2}", type.text(), arms[0], arms[1]);
  }

  Value loop(ValueType type, unsigned depth) {
    Value initial = expression(type, depth), last = indexBelow(5, depth);
    std::string entry = block, head = freshName(), latch = freshName(),
                exit = freshName();
    line("br label %" + head);
    beginBlock(head);
    Value counter =
        emit(i32, "phi i32 [0, %{0}], [%{1}.count, %{1}]", entry, latch);
    Value carried = emit(type, "phi {0} [{1}, %{2}], [%{3}.value, %{3}]",
                         type.text(), initial.name, entry, latch);
    visible.push_back(counter);
    Value step = expression(type, depth);
    line("br label %" + latch);
    beginBlock(latch);
    line(llvm::formatv("%{0}.value = {1} {2}, {3}", latch,
                       type.isFloat() ? "fsub" : "sub", step.typed(),
                       carried.name));
    line(llvm::formatv("%{0}.count = add {1}, 1", latch, counter.typed()));
    line(llvm::formatv("br {0}, label %{1}, label %{2}",
                       compare("icmp ult", counter, last).typed(), head, exit));
    beginBlock(exit);
    return {type, "%" + latch + ".value"};
  }

  /// This thread's own 256 bytes of scratch, LDS or global memory.
  const char *someMemory() {
    return pick({"ptr addrspace(5) %private", "ptr addrspace(3) %shared",
                 "ptr %spare", "ptr %either"});
  }

  Value throughMemory(ValueType type, unsigned depth) {
    if (type.width == 1)
      return conversion(type, depth);
    Value values[] = {expression(type, depth), expression(type, depth),
                      constant(type)};
    Value index = indexBelow(std::size(values), depth);
    llvm::StringRef base = someMemory(), pointer = base.rsplit(' ').first;
    auto at = [&](const Value &position) {
      return emit(type, "getelementptr {0}, {1}, {2}", type.text(), base,
                  position.typed())
          .name;
    };
    for (auto [i, value] : llvm::enumerate(values))
      line(llvm::formatv("store {0}, {1} {2}, align {3}", value.typed(),
                         pointer, at(splat(i32, i)), type.width / 8));
    return emit(type, "load {0}, {1} {2}, align {3}", type.text(), pointer,
                at(index), type.width / 8);
  }

  Value atomicUpdate(ValueType type, unsigned depth) {
    if (type.length != 1 || type.width == 1)
      return throughMemory(type, depth);
    Value initial = expression(type, depth), operand = expression(type, depth);
    const char *place = pick({"ptr addrspace(3) %shared", "ptr %spare"});
    line(llvm::formatv("store {0}, {1}", initial.typed(), place));
    const char *op =
        type.isFloat()
            ? pick({"fadd", "fsub", "xchg"})
            : pick({"add", "sub", "and", "or", "xor", "nand", "min", "max",
                    "umin", "umax", "xchg", "uinc_wrap", "udec_wrap"});
    Value old = emit(type,
                     "atomicrmw {0} {1}, {2} syncscope(\"agent\") monotonic, "
                     "!amdgpu.no.fine.grained.memory !0",
                     op, place, operand.typed());
    Value updated = emit(type, "load {0}, {1}", type.text(), place);
    return percent(50) ? updated
                       : binary(type.isFloat() ? "fsub" : "xor", updated, old);
  }

  /// A call that stays a call, or a constant table.
  Value call(ValueType type, unsigned depth) {
    std::string name = freshName();
    if (percent(50) && type.width > 1) {
      Value entries[] = {constant(type), constant(type), constant(type)};
      result.globals += llvm::formatv(
          "@{0} = private addrspace(4) constant [3 x {1}] [{2}, {3}, {4}]\n",
          name, type.text(), entries[0].typed(), entries[1].typed(),
          entries[2].typed());
      Value address =
          emit(type, "getelementptr {0}, ptr addrspace(4) @{1}, {2}",
               type.text(), name, indexBelow(3, depth).typed());
      return emit(type, "load {0}, ptr addrspace(4) {1}", type.text(),
                  address.name);
    }
    result.globals += llvm::formatv(
        "define internal {0} @{1}({0} %a, {0} %b) noinline #0 {{\n  "
        "%c = {2} {0} %a, %b\n  ret {0} %c\n}\n",
        type.text(), name, type.isFloat() ? "fsub" : "sub");
    Value a = expression(type, depth), b = expression(type, depth);
    return emit(type, "call {0} @{1}({2}, {3})", type.text(), name, a.typed(),
                b.typed());
  }

  std::vector<ValueType> palette;
  std::vector<Value> visible;
};

} // namespace

std::string RandomFunction::module(std::optional<Chip> chip,
                                   llvm::StringRef features) const {
  std::string head = R"(
define void @k(ptr %in, ptr %out, i32 %tid) {
entry:
  %start = addrspacecast ptr %in to ptr addrspace(7))";
  if (chip)
    head = llvm::formatv(R"(
define amdgpu_kernel void @k(ptr noalias readonly %in, ptr noalias %out) #0 {{
entry:
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %start = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc(ptr %in, i16 0, i64 {0}, i32 {1}))",
                         input.size(), rawBufferFlags(*chip));
  return globals + head +
         llvm::formatv(R"(
  %private = alloca [256 x i8], align 16, addrspace(5)
  %row = getelementptr [{0} x i8], ptr %in, i32 %tid
  %buffer = getelementptr [{0} x i8], ptr addrspace(7) %start, i32 %tid
  %results = getelementptr [{1} x i8], ptr %out, i32 %tid
  %spare = getelementptr i8, ptr %results, i32 {2}
  %shared = getelementptr [256 x i8], ptr addrspace(3) @lds, i32 %tid
  %flatShared = addrspacecast ptr addrspace(3) %shared to ptr
  %flatPrivate = addrspacecast ptr addrspace(5) %private to ptr
  %isOdd = trunc i32 %tid to i1
  %either = select i1 %isOdd, ptr %flatShared, ptr %flatPrivate
{3}  ret void
}
@lds = internal addrspace(3) global [{4} x [256 x i8]] poison, align 16
attributes #0 = {{"target-features"="{5}"}
!0 = !{{}
)",
                       inputSlots * slotBytes, outputRowBytes,
                       outputRowBytes - 256, body, threads, features)
             .str();
}

RandomFunction makeRandomFunction(uint64_t seed) {
  return Generator(seed).generate();
}

} // namespace shapefuzz::trial
