#include "benchmarks/oracle_speed.h"

#include "core/program.h"
#include "core/verdict.h"
#include "device/trial/kernel_compiler.h"
#include "device/trial/kernel_runner.h"
#include "oracle/interpreter/interpreter.h"
#include "llvm/Support/FormatVariadic.h"

#include <ctime>
#include <fstream>
#include <malloc.h>
#include <random>

namespace shapefuzz {
namespace {

using llvm::formatv;

struct Cost {
  double seconds = HUGE_VAL;
  double kibibytes = 0;
};

/// Since the peak was last reset.
double peakResidentKibibytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double size = 0;
  status >> size;
  return size;
}

/// The fastest of three runs, since other work on the machine only adds time,
/// and the memory of the last, which finds all tables built.
llvm::Expected<Cost> measure(llvm::function_ref<llvm::Error()> run) {
  Cost cost;
  for (int i = 0; i < 3; ++i) {
    malloc_trim(0);
    if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush))
      return llvm::createStringError("cannot reset the peak of memory");
    double before = peakResidentKibibytes();
    std::clock_t start = std::clock();
    if (llvm::Error error = run())
      return error;
    cost.seconds =
        std::min(cost.seconds, double(std::clock() - start) / CLOCKS_PER_SEC);
    cost.kibibytes = peakResidentKibibytes() - before;
  }
  return cost;
}

llvm::Expected<Growth>
growthOf(llvm::function_ref<llvm::Expected<Cost>(unsigned factor)> costAt) {
  Cost small, large;
  if (llvm::Error error = costAt(1).moveInto(small))
    return error;
  if (llvm::Error error = costAt(10).moveInto(large))
    return error;
  return Growth{large.seconds / small.seconds,
                large.kibibytes / small.kibibytes};
}

std::vector<float> randomFractions(size_t count) {
  std::mt19937 random(count);
  std::vector<float> values(count);
  for (float &value : values)
    value = std::uniform_real_distribution<float>(-1, 1)(random);
  return values;
}

/// Of `@main`, whose arguments are f32 tensors of static sizes.
llvm::Expected<Cost> costOfInterpreting(const std::string &text) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  llvm::Expected<Program> program = parseProgram(text, *context);
  if (!program)
    return program.takeError();
  auto function = (*program)->lookupSymbol<mlir::func::FuncOp>("main");
  Inputs inputs;
  for (mlir::Type type : function.getArgumentTypes()) {
    auto shaped = llvm::cast<mlir::ShapedType>(type);
    Tensor &input = inputs.emplace_back(Tensor{
        *ElementType::of(shaped.getElementType()), Shape(shaped.getShape())});
    for (float value : randomFractions(shaped.getNumElements()))
      input.elements.push_back(input.type.fromDouble(value));
  }
  return measure([&] { return evaluate(function, inputs).takeError(); });
}

/// `count` products in a row, of a `rows` by `size` matrix and a square one.
std::string productsProgram(unsigned rows, unsigned size, unsigned count) {
  std::string text = formatv(R"(
    !left = tensor<{0}x{1}xf32>
    !right = tensor<{1}x{1}xf32>
    func.func @main(%a: !left, %b: !right, %c0: !left) -> !left {{)",
                             rows, size);
  for (unsigned i = 0; i < count; ++i)
    text += formatv(R"(
      %c{1} = linalg.generic {{
          indexing_maps = [affine_map<(i, j, k) -> (i, k)>,
                           affine_map<(i, j, k) -> (k, j)>,
                           affine_map<(i, j, k) -> (i, j)>],
          iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%a, %b : !left, !right) outs(%c{0} : !left) {{
      ^bb0(%x: f32, %y: f32, %sum: f32):
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %product : f32
        linalg.yield %next : f32
      } -> !left)",
                    i, i + 1);
  return text + formatv("\nreturn %c{0} : !left }", count).str();
}

constexpr Chip kChip = kGfx942;
constexpr unsigned kTile = 16;

/// One step of a product by tiles. $0 is the sum, $1 and $2 are the thread's
/// offsets from $6 into the two matrices, and $3, $4 and $5 are the LDS
/// addresses of its element, its row and its column.
std::vector<std::string> tileInstructions(unsigned size) {
  std::vector<std::string> code = {
      "global_load_dword v20, $1, $6",
      "global_load_dword v21, $2, $6",
      formatv("v_add_u32 $1, {0}, $1", 4 * kTile),
      formatv("v_add_u32 $2, {0}, $2", 4 * kTile * size),
      "s_waitcnt vmcnt(0)",
      "ds_write_b32 $3, v20",
      "ds_write_b32 $3, v21 offset:1024",
      "s_waitcnt lgkmcnt(0)",
      "s_barrier"};
  for (unsigned k = 0; k < kTile; k += 4) {
    code.push_back(formatv("ds_read_b128 v[20:23], $4 offset:{0}", 4 * k));
    for (unsigned i : {0, 2})
      code.push_back(formatv("ds_read2_b32 v[{0}:{1}], $5 offset0:{2} "
                             "offset1:{3}",
                             24 + i, 25 + i, kTile * (k + i),
                             kTile * (k + i + 1)));
    code.emplace_back("s_waitcnt lgkmcnt(0)");
    for (unsigned i = 0; i < 4; ++i)
      code.push_back(formatv("v_fmac_f32 $0, v{0}, v{1}", 20 + i, 24 + i));
  }
  code.emplace_back("s_barrier");
  return code;
}

/// The input is a square matrix and then one with as many columns, and the
/// output is the second times the first. A block makes one tile.
std::string productKernel(unsigned size) {
  return formatv(R"(
    @tiles = internal addrspace(3) global [512 x float] poison, align 16
    define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
    entry:
      %thread = call i32 @llvm.amdgcn.workitem.id.x()
      %block = call i32 @llvm.amdgcn.workgroup.id.x()
      %y = udiv i32 %thread, 16
      %x = urem i32 %thread, 16
      %blockY = udiv i32 %block, {1}
      %blockX = urem i32 %block, {1}
      %top = mul i32 %blockY, 16
      %left = mul i32 %blockX, 16
      %row = add i32 %top, %y
      %column = add i32 %left, %x
      %rowStart = mul i32 %row, {0}
      %inA = add i32 %rowStart, %x
      %aBytes = mul i32 %inA, 4
      %a0 = add i32 %aBytes, {2}
      %yStart = mul i32 %y, {0}
      %inB = add i32 %yStart, %column
      %b0 = mul i32 %inB, 4
      %mine = getelementptr float, ptr addrspace(3) @tiles, i32 %thread
      %myRow = getelementptr [16 x float], ptr addrspace(3) @tiles, i32 %y
      %myColumn =
          getelementptr [256 x float], ptr addrspace(3) @tiles, i32 1, i32 %x
      br label %loop
    loop:
      %tile = phi i32 [0, %entry], [%next, %loop]
      %sum = phi float [0.0, %entry], [%sum1, %loop]
      %a = phi i32 [%a0, %entry], [%a1, %loop]
      %b = phi i32 [%b0, %entry], [%b1, %loop]
      %step = call {{float, i32, i32} asm sideeffect "{3}",
          "=&v,=&v,=&v,v,v,v,s,0,1,2,~{{v[20:27]},~{{memory}"(
          ptr addrspace(3) %mine, ptr addrspace(3) %myRow,
          ptr addrspace(3) %myColumn, ptr addrspace(1) %in,
          float %sum, i32 %a, i32 %b) convergent
      %sum1 = extractvalue {{float, i32, i32} %step, 0
      %a1 = extractvalue {{float, i32, i32} %step, 1
      %b1 = extractvalue {{float, i32, i32} %step, 2
      %next = add i32 %tile, 1
      %more = icmp ult i32 %next, {1}
      br i1 %more, label %loop, label %end
    end:
      %inC = add i32 %rowStart, %column
      %c = getelementptr float, ptr addrspace(1) %out, i32 %inC
      store float %sum1, ptr addrspace(1) %c
      ret void
    })",
                 size, size / kTile, 4 * size * size,
                 llvm::join(tileInstructions(size), "\n"));
}

/// Of loading a kernel, running it, and copying its data both ways.
llvm::Expected<Cost> costOfEmulating(const std::string &llvmIr,
                                     const trial::RunOptions &options,
                                     trial::Outcome &outcome) {
  llvm::Expected<std::string> code = trial::compileKernels(llvmIr, kChip, 2);
  if (!code)
    return code.takeError();
  return measure([&]() -> llvm::Error {
    outcome = trial::runCodeObject(*code, kChip, options);
    if (outcome.verdict != Verdict::Pass)
      return makeError(outcome.verdict, outcome.message);
    return llvm::Error::success();
  });
}

llvm::Expected<Cost> costOfProductKernel(size_t rows, size_t size) {
  std::vector<float> input = randomFractions((size + rows) * size);
  std::vector<float> product(rows * size);
  for (auto [i, sum] : llvm::enumerate(product))
    for (size_t k = 0; k < size; ++k)
      sum = std::fma(input[(size + i / size) * size + k],
                     input[k * size + i % size], sum);
  trial::Outcome outcome;
  llvm::Expected<Cost> cost =
      costOfEmulating(productKernel(size),
                      {.threads = kTile * kTile,
                       .blocks = uint32_t(product.size() / kTile / kTile),
                       .input = trial::bytesOf(input),
                       .outputBytes = sizeof(float) * product.size()},
                      outcome);
  if (cost && outcome.as<float>() != product)
    return llvm::createStringError("the emulator's product is wrong");
  return cost;
}

/// `count` times a load, some arithmetic and a store, with no loop.
llvm::Expected<Cost> costOfStraightKernel(unsigned count) {
  constexpr uint32_t threads = 256;
  std::string body = formatv(R"(
    call void asm sideeffect ".rept {0}
        flat_load_dword v20, $0
        s_waitcnt 0
        v_mul_f32 v21, v20, v20
        v_add_f32 v21, v21, v20
        flat_store_dword $1, v21
        .endr", "v,v,~{{v[20:21]},~{{memory}"(ptr %in, ptr %mine))",
                             count);
  trial::Outcome outcome;
  return costOfEmulating(trial::kernelModule(body),
                         {.threads = threads,
                          .input = trial::bytesOf(randomFractions(1)),
                          .outputBytes = sizeof(float) * threads},
                         outcome);
}

} // namespace

llvm::Expected<double> interpreterMatmulSeconds(unsigned size) {
  llvm::Expected<Cost> cost =
      costOfInterpreting(productsProgram(size, size, 1));
  if (!cost)
    return cost.takeError();
  return cost->seconds;
}

llvm::Expected<double> emulatorLaneInstructionsPerSecond(unsigned size) {
  llvm::Expected<Cost> cost = costOfProductKernel(size, size);
  if (!cost)
    return cost.takeError();
  double perTile =
      llvm::count_if(tileInstructions(size), [](llvm::StringRef instruction) {
        return !instruction.starts_with("s_");
      });
  return perTile * size / kTile * size * size / cost->seconds;
}

llvm::Expected<Growth> interpreterGrowth(Scaled scaled) {
  return growthOf([&](unsigned factor) {
    return costOfInterpreting(scaled == Scaled::Elements
                                  ? productsProgram(2000 * factor, 32, 1)
                                  : productsProgram(8, 8, 1000 * factor));
  });
}

llvm::Expected<Growth> emulatorGrowth(Scaled scaled) {
  return growthOf([&](size_t factor) {
    return scaled == Scaled::Elements ? costOfProductKernel(2048 * factor, 32)
                                      : costOfStraightKernel(1000 * factor);
  });
}

} // namespace shapefuzz
