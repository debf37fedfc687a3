#pragma once

#include "generator/ops/arithmetic.h"
#include "generator/ops/structured.h"

#include <map>

// What contractions, convolutions and poolings share.

namespace shapefuzz {

/// An op with two inputs and an init, by one letter for each dim of each. A
/// capital is a sliding window: in the first input it stands for position times
/// stride plus offset times dilation, in the second for the offset, and in the
/// init for the position.
struct Layout {
  /// Empty for a form that only a generic can take.
  llvm::StringRef name;
  std::array<llvm::StringRef, 3> operands;
  unsigned weight = 1;
};

enum class Form { Named, NamedWithMaps, Generic };

/// The sizes of a layer: scaled down, fit for matrix instructions, or real.
enum class Scale { Small, Matrix, Production };

/// A contraction, convolution or pooling under construction.
struct ContractionDraft {
  struct Window {
    int64_t size = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
    /// Rows of the first input after the last window.
    int64_t unusedRows = 0;
  };

  ContractionDraft(ProgramBuilder &b, const Layout &layout)
      : b(b), name(layout.name),
        operands{layout.operands[0].str(), layout.operands[1].str(),
                 layout.operands[2].str()} {}

  /// Reorders the dims of operands, as far as the drawn form allows.
  Form drawForm();
  /// Each builds the op and offers it. This one takes the `sizes` that are set.
  void build(Form form, mlir::Type inputType, mlir::Type resultType);
  /// With a small tensor from the pool as its first input.
  void buildOnPool();
  /// With the types and sizes of a model's layer.
  void buildLayer(Scale scale = Scale::Small);

  ProgramBuilder &b;
  llvm::StringRef name;
  std::array<std::string, 3> operands;
  std::map<char, int64_t> sizes;
  /// The second input gives only the window's shape.
  bool pools = false;

private:
  /// Takes the sizes of the first input from `tensor`, and draws the windows.
  void startFrom(mlir::Value tensor);
  void drawWindow(char letter, int64_t extent);
  void drawSteps(Window &window);
  void drawOtherSizes();
  void drawLayerSizes();
  void drawMatrixSizes();
  void drawProductionSizes();
  void shrinkTo(int64_t iterations);
  void drawBody(mlir::Type inputType);
  /// Fills in the maps, with the loops in the order of a named op or in any.
  Shape layOutLoops(bool shuffled);
  Shape inputShape(size_t position, llvm::ArrayRef<int64_t> loops);
  llvm::SmallVector<mlir::NamedAttribute> attributes(Form form);

  std::map<char, Window> windows;
  /// Integer inputs are widened without their sign.
  bool isUnsigned = false;
  /// How a generic makes its terms, and how it accumulates them.
  Combiner multiplier = Combiner::Multiply;
  Combiner combiner = Combiner::Add;
  Structure structure;
};

} // namespace shapefuzz
