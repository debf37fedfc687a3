#pragma once

#include "generator/program_builder.h"

// Each function appends an op, with whatever it needs as operands, and offers
// its results. None can fail. The table in programs.cpp draws among them.

namespace shapefuzz {

// generic_ops.cpp
void addElementwise(ProgramBuilder &b);
void addGeneric(ProgramBuilder &b);
/// A generic whose result is wider or narrower than its source.
void addConversion(ProgramBuilder &b);
/// A generic that reads a tensor of the pool by strides, offsets and windows.
void addStridedRead(ProgramBuilder &b);
void addReduction(ProgramBuilder &b);
/// A reduction whose last loop suits vector loads and whole subgroups.
void addLongReduction(ProgramBuilder &b);
/// A reduction of rows that IREE spreads over subgroups.
void addRows(ProgramBuilder &b);
/// Reshapes `value`, and combines it with others under any maps: what a
/// compiler fuses into the kernel that makes it.
void addEpilogue(ProgramBuilder &b, mlir::Value value);

// named_ops.cpp
void addFill(ProgramBuilder &b);
void addCopy(ProgramBuilder &b);
void addTranspose(ProgramBuilder &b);
void addBroadcast(ProgramBuilder &b);
void addReduce(ProgramBuilder &b);
void addMap(ProgramBuilder &b);
void addNamedElementwise(ProgramBuilder &b);

// contraction_ops.cpp
void addContraction(ProgramBuilder &b);
/// A matmul of the types and sizes that matrix instructions take.
void addMatrixMultiply(ProgramBuilder &b);
/// Any contraction, with the types and sizes of a model's layer.
void addDenseLayer(ProgramBuilder &b);
/// One that is large enough for several subgroups and matrix instructions.
void addGemm(ProgramBuilder &b);

// quantized_ops.cpp
/// A matmul whose weights are small integers, with a scale for each group.
void addDequantizingMatmul(ProgramBuilder &b);
/// A matmul of 8-bit floats, or of 4-bit floats with scales.
void addSmallFloatMatmul(ProgramBuilder &b);

// linalg_ext_ops.cpp
void addAttention(ProgramBuilder &b);
/// A sort, scan, top-k, `arg_compare`, scatter or gather.
void addOrdering(ProgramBuilder &b);

// convolution_ops.cpp
void addConvolution(ProgramBuilder &b);
void addPooling(ProgramBuilder &b);
/// Either, with the types and sizes of a model's layer.
void addConvolutionLayer(ProgramBuilder &b);

// model_ops.cpp
void addIota(ProgramBuilder &b);
void addGather(ProgramBuilder &b);
/// A tensor of i1, and a select by it.
void addMaskedSelect(ProgramBuilder &b);
/// A reduction whose result is broadcast back over its source.
void addNormalization(ProgramBuilder &b);
void addArgmax(ProgramBuilder &b);
/// In a program that must be exact, a normalization.
void addSoftmax(ProgramBuilder &b);

// reshape_ops.cpp
void addExpandShape(ProgramBuilder &b);
void addCollapseShape(ProgramBuilder &b);
void addReshapeChain(ProgramBuilder &b);
void addCast(ProgramBuilder &b);
/// A `tensor.reshape`.
void addReshapeByValue(ProgramBuilder &b);

// slice_ops.cpp
void addExtractSlice(ProgramBuilder &b);
void addInsertSlice(ProgramBuilder &b);
void addPad(ProgramBuilder &b);
void addConcat(ProgramBuilder &b);

// pack_ops.cpp
void addPack(ProgramBuilder &b);
void addUnpack(ProgramBuilder &b);

// forall_ops.cpp
void addForall(ProgramBuilder &b);

// element_ops.cpp
void addScalarArithmetic(ProgramBuilder &b);
void addIntegerCasts(ProgramBuilder &b);
/// Integer ops with constants at the edges of their type.
void addWideArithmetic(ProgramBuilder &b);
/// An arith op on whole tensors.
void addTensorArithmetic(ProgramBuilder &b);
void addExtract(ProgramBuilder &b);
void addInsert(ProgramBuilder &b);
void addDenseConstant(ProgramBuilder &b);
void addFromElements(ProgramBuilder &b);
void addGenerate(ProgramBuilder &b);

// integer_ops.cpp
/// A few integer ops in a row, on values that may be anything.
void addIntegerChain(ProgramBuilder &b);
/// A generic that has such ops as its body.
void addIntegerMap(ProgramBuilder &b);
/// An `scf.for` of a few trips, over a wide range of any integer type.
void addLongStrideLoop(ProgramBuilder &b);

// index_ops.cpp
void addAffineApply(ProgramBuilder &b);
void addAffineMinMax(ProgramBuilder &b);
void addDelinearize(ProgramBuilder &b);
void addLinearize(ProgramBuilder &b);
void addIndexArithmetic(ProgramBuilder &b);
void addDim(ProgramBuilder &b);

// transfer_ops.cpp
void addTransferRead(ProgramBuilder &b);
void addTransferWrite(ProgramBuilder &b);
void addTransferCopy(ProgramBuilder &b);
void addMaskedLoad(ProgramBuilder &b);
void addAffineVectorAccesses(ProgramBuilder &b);

// vector_ops.cpp
void addVectorArithmetic(ProgramBuilder &b);
void addVectorTranspose(ProgramBuilder &b);
void addVectorShapeCast(ProgramBuilder &b);
void addVectorBroadcast(ProgramBuilder &b);
void addVectorExtract(ProgramBuilder &b);
void addVectorInsert(ProgramBuilder &b);
void addVectorExtractSlice(ProgramBuilder &b);
void addVectorInsertSlice(ProgramBuilder &b);
void addVectorShuffle(ProgramBuilder &b);
void addVectorFromElements(ProgramBuilder &b);
void addVectorToElements(ProgramBuilder &b);
void addVectorDeinterleave(ProgramBuilder &b);
void addVectorBitCast(ProgramBuilder &b);
void addVectorScan(ProgramBuilder &b);
void addVectorOuterProduct(ProgramBuilder &b);
void addVectorReduction(ProgramBuilder &b);
void addVectorContract(ProgramBuilder &b);

// memref_ops.cpp
void addAlloc(ProgramBuilder &b);
void addGlobal(ProgramBuilder &b);
void addLoad(ProgramBuilder &b);
void addStore(ProgramBuilder &b);
void addBufferCopy(ProgramBuilder &b);
void addBufferGeneric(ProgramBuilder &b);

// lane_ops.cpp
/// A `gpu.launch` whose threads reduce one element each.
void addAllReduce(ProgramBuilder &b);
/// One whose subgroups reduce and shuffle values.
void addLaneExchange(ProgramBuilder &b);
/// One that loads from a view straight to workgroup memory.
void addDirectLoad(ProgramBuilder &b);

// barrier_ops.cpp
void addBarriers(ProgramBuilder &b);

// mapped_ops.cpp
/// A `gpu.launch` of one thread, which holds loops with a mapping.
void addMappedLoops(ProgramBuilder &b);

// warp_ops.cpp
/// A `gpu.launch` of one warp, whose first lane computes on whole vectors.
void addWarp(ProgramBuilder &b);

// loop_ops.cpp
void addCarryingLoops(ProgramBuilder &b);
void addBufferLoops(ProgramBuilder &b);
void addParallelReduction(ProgramBuilder &b);
void addIf(ProgramBuilder &b);
void addIndexSwitch(ProgramBuilder &b);
void addWhile(ProgramBuilder &b);

} // namespace shapefuzz
