#include "core/tensor_text.h"
#include "core/verdict.h"
#include "oracle/interpreter/interpreter.h"
#include "targets/iree/syntax/syntax.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using llvm::cantFail;
using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;

mlir::MLIRContext &context() {
  static std::unique_ptr<mlir::MLIRContext> shared = createContext();
  return *shared;
}

std::string describe(llvm::Error error) {
  VerdictError failure = takeVerdict(std::move(error));
  return toString(failure.verdict).str() + ": " + failure.text;
}

/// The first result of the dump's @main, or why there is none.
std::string resultOf(StringRef dump, llvm::ArrayRef<StringRef> inputs) {
  llvm::Expected<Program> program = readIreeDump(dump, context());
  if (!program)
    return describe(program.takeError());
  llvm::Expected<Evaluation> evaluation =
      evaluate(cantFail(findFunction(**program, "main")),
               llvm::map_to_vector(inputs, [](StringRef text) {
                 return cantFail(parseTensor(text, {}));
               }));
  return evaluation ? formatTensor(evaluation->results.front().tensor)
                    : describe(evaluation.takeError());
}

std::string write(StringRef program, unsigned minor) {
  llvm::Expected<std::string> text =
      writeForIree(*cantFail(parseProgram(program, context())), {3, minor});
  return text ? *text : describe(text.takeError());
}

constexpr StringRef kOutlined = R"mlir(
  "flow.executable"() <{sym_name = "code"}> ({
    "flow.executable.export"() <{sym_name = "entry", function_ref = @copy}> ({}) : () -> ()
    module {
      func.func @copy(%in: !flow.dispatch.tensor<readonly:tensor<2xi32>>, %out: !flow.dispatch.tensor<writeonly:tensor<2xi32, #layout>>) {
        %0 = "flow.dispatch.tensor.load"(%in) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (!flow.dispatch.tensor<readonly:tensor<2xi32>>) -> tensor<2xi32>
        %1 = arith.muli %0, %0 : tensor<2xi32>
        "flow.dispatch.tensor.store"(%1, %out) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (tensor<2xi32>, !flow.dispatch.tensor<writeonly:tensor<2xi32, #layout>>) -> ()
        return
      }
    }
  }) : () -> ()
  "util.func"() <{sym_name = "main", function_type = (!hal.buffer_view, !hal.buffer_view) -> !hal.buffer_view}> ({
  ^bb0(%view: !hal.buffer_view, %unused: !hal.buffer_view):
    %0 = "hal.tensor.import"(%view) {operandSegmentSizes = array<i32: 1, 0, 0>, target_encoding = tensor<2xui32>} : (!hal.buffer_view) -> tensor<2xi32>
    %1 = "flow.dispatch"(%0) <{entry_points = [@code::@entry], operandSegmentSizes = array<i32: 0, 1, 0, 0>}> : (tensor<2xi32>) -> tensor<2xi32>
    %2 = "hal.tensor.export"(%1) {source_encoding = tensor<2xui32>} : (tensor<2xi32>) -> !hal.buffer_view
    "util.return"(%2) : (!hal.buffer_view) -> ()
  }) {iree.reflection = {iree.abi.declaration = "sync func @main(%a: tensor<2xui32>, %b: tensor<?xi8>) -> (%c: tensor<2xui32>)"}} : () -> ())mlir";

TEST(ReadIreeDump, RunsAnOutlinedDispatchOnBufferViews) {
  EXPECT_EQ(resultOf(kOutlined, {"2xi32=3 4", "5xi8=0"}), "2xi32=9 16");
}

TEST(ReadIreeDump, ReadsItsOwnOutputAndLeavesTheContextStrict) {
  std::string printed =
      printProgram(*cantFail(readIreeDump(kOutlined, context())));
  EXPECT_EQ(resultOf(printed, {"2xi32=3 4", "5xi8=0"}), "2xi32=9 16");
  EXPECT_FALSE(context().allowsUnregisteredDialects());
}

TEST(ReadIreeDump, TakesADispatchTensorAsAnArgument) {
  StringRef dump = R"(
    func.func @main(%in: !iree_tensor_ext.dispatch.tensor<readonly:tensor<3xi32>>) -> tensor<2xi32> {
      %0 = "iree_tensor_ext.dispatch.tensor.load"(%in) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 2>, static_strides = array<i64: 2>}> : (!iree_tensor_ext.dispatch.tensor<readonly:tensor<3xi32>>) -> tensor<2xi32>
      return %0 : tensor<2xi32>
    })";
  EXPECT_EQ(resultOf(dump, {"3xi32=4 5 6"}), "2xi32=4 6");
}

TEST(ReadIreeDump, KnowsNamedOpsThatMlirDropped) {
  StringRef dump = R"(
    func.func @main(%a: tensor<2x2xi32>, %k: i32) -> tensor<2x2xi32> {
      %0 = "linalg.matmul_transpose_a"(%a, %a, %a) ({
      ^bb0(%x: i32, %y: i32, %sum: i32):
        %p = arith.muli %x, %y : i32
        %s = arith.addi %sum, %p : i32
        linalg.yield %s : i32
      }) : (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
      %1 = "linalg.elemwise_binary"(%0, %k, %a) ({
      ^bb0(%x: i32, %y: i32, %old: i32):
        %d = arith.subi %x, %y : i32
        linalg.yield %d : i32
      }) : (tensor<2x2xi32>, i32, tensor<2x2xi32>) -> tensor<2x2xi32>
      return %1 : tensor<2x2xi32>
    })";
  EXPECT_EQ(resultOf(dump, {"2x2xi32=1 2 3 4", "i32=1"}),
            "2x2xi32=[10 15][16 23]");
}

TEST(ReadIreeDump, KnowsArithOpsThatAreNewerThanMlir) {
  StringRef dump = R"(
    func.func @main(%x: f16, %nan: f16, %a: i8, %b: i8) -> tensor<3xbf16> {
      %0 = "arith.maximumnumf"(%x, %nan) : (f16, f16) -> f16
      %1 = "arith.minimumnumf"(%nan, %0) : (f16, f16) -> f16
      %2 = "arith.convertf"(%1) : (f16) -> bf16
      %3:2 = "arith.subui_extended"(%a, %b) : (i8, i8) -> (i8, i1)
      %4 = arith.sitofp %3#0 : i8 to bf16
      %5 = arith.uitofp %3#1 : i1 to bf16
      %6 = tensor.from_elements %2, %4, %5 : tensor<3xbf16>
      return %6 : tensor<3xbf16>
    })";
  EXPECT_EQ(resultOf(dump, {"f16=1.5", "f16=nan", "i8=3", "i8=5"}),
            "3xbf16=1.5 -2 1");
}

TEST(ReadIreeDump, AcceptsWhatOnlyAnOlderVerifierDoes) {
  // The pack has a tile that is all padding, and the loop has IREE's mapping.
  StringRef dump = R"(
    func.func @main(%a: tensor<2xi32>, %pad: i32) -> tensor<2x2xi32> {
      scf.forall (%i) in (2) {} {mapping = [#iree_codegen.workgroup_mapping<x>]}
      %e = tensor.empty() : tensor<2x2xi32>
      %0 = "tensor.pack"(%a, %e, %pad) <{inner_dims_pos = array<i64: 0>, operandSegmentSizes = array<i32: 1, 1, 1, 0>, static_inner_tiles = array<i64: 2>}> : (tensor<2xi32>, tensor<2x2xi32>, i32) -> tensor<2x2xi32>
      return %0 : tensor<2x2xi32>
    })";
  EXPECT_EQ(resultOf(dump, {"2xi32=1 2", "i32=7"}), "2x2xi32=[1 2][7 7]");
}

TEST(ReadIreeDump, AttendsToTheKeysThatAMaskLeaves) {
  StringRef dump = R"(
    func.func @main(%q: tensor<2x1xf32>, %k: tensor<3x1xf32>, %v: tensor<3x1xf32>, %scale: f32, %mask: tensor<2x3xi1>) -> tensor<2x1xi32> {
      %r = "iree_linalg_ext.attention"(%q, %k, %v, %scale, %mask, %q) <{indexing_maps = [
          affine_map<(m, d, k, n) -> (m, d)>, affine_map<(m, d, k, n) -> (k, d)>, affine_map<(m, d, k, n) -> (k, n)>,
          affine_map<(m, d, k, n) -> ()>, affine_map<(m, d, k, n) -> (m, k)>, affine_map<(m, d, k, n) -> (m, n)>]}> ({
      ^bb0(%score: f32):
        "iree_linalg_ext.yield"(%score) : (f32) -> ()
      }) : (tensor<2x1xf32>, tensor<3x1xf32>, tensor<3x1xf32>, f32, tensor<2x3xi1>, tensor<2x1xf32>) -> tensor<2x1xf32>
      %whole = arith.fptosi %r : tensor<2x1xf32> to tensor<2x1xi32>
      return %whole : tensor<2x1xi32>
    })";
  // (100 + 200 e + 400 e^2) / (1 + e + e^2), and (100 + 400 e^4) / (1 + e^4).
  EXPECT_EQ(
      resultOf(dump, {"2x1xf32=2 4", "3x1xf32=0 1 2", "3x1xf32=100 200 400",
                      "f32=0.5", "2x3xi1=1 1 1 1 0 1"}),
      "2x1xi32=[324][394]");
}

TEST(ReadIreeDump, NamesWhatItCannotRead) {
  const std::pair<StringRef, const char *> dumps[] = {
      {R"("hal.executable"() : () -> ())", "hal.executable"},
      {R"(func.func @main() { "iree_linalg_ext.fft"() : () -> () return })",
       "iree_linalg_ext.fft"},
      {R"(func.func @main() { "arith.addi"() : () -> () return })",
       "arith.addi"},
      {R"(%0 = "arith.constant"() <{value = 1 : i32, scale = 2 : i32}> : () -> i32)",
       "property 'scale'"},
      {"Please report issues", "dump:1:1"}};
  for (auto [dump, name] : dumps)
    EXPECT_THAT(
        resultOf(dump, {}),
        testing::AllOf(testing::StartsWith("unsupported: "), HasSubstr(name)));
}

TEST(WriteForIree, ChangesOnlyWhatAReleaseLacks) {
  StringRef program = R"(
    func.func @main(%a: tensor<4xf32>, %e: tensor<2x2xf32>) -> tensor<2x2xf32> {
      %0 = linalg.add ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
      %1 = linalg.map ins(%0 : tensor<4xf32>) outs(%a : tensor<4xf32>) (%x: f32, %init: f32) {
        linalg.yield %x : f32
      }
      %2 = linalg.pack %1 inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<4xf32> -> tensor<2x2xf32>
      return %2 : tensor<2x2xf32>
    })";
  EXPECT_EQ(write(program, 12),
            printProgram(*cantFail(parseProgram(program, context()))));
  EXPECT_THAT(write(program, 2),
              testing::AllOf(HasSubstr("tensor.pack"),
                             Not(HasSubstr("linalg.generic"))));
  EXPECT_THAT(write(program, 3), HasSubstr("linalg.pack"));
  EXPECT_THAT(write(program, 8), HasSubstr("(%in: f32) {"));
  EXPECT_THAT(write(program, 13), testing::AllOf(HasSubstr("linalg.generic"),
                                                 Not(HasSubstr("linalg.add"))));
}

TEST(WriteForIree, NamesAnOpThatItCannotWrite) {
  StringRef program = R"(
    func.func @main(%n: i8) {
      scf.for unsigned %i = %n to %n step %n : i8 {}
      return
    })";
  EXPECT_EQ(write(program, 6),
            "unsupported: IREE 3.6.0 has no form of this scf.for");
  EXPECT_THAT(write(program, 7), HasSubstr("scf.for unsigned"));
}

} // namespace
} // namespace shapefuzz
