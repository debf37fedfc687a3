#pragma once

#include "core/case.h"
#include "core/program.h"

namespace shapefuzz {

/// The one definition of "smaller": the first field that differs decides.
struct Size {
  /// Passes, flags, and compiling further than to dispatches.
  size_t steps = 0;
  /// The steps that stock tools lack.
  size_t ownPasses = 0;
  /// The ops of a transform schedule that do more than find other ops.
  size_t transforms = 0;
  /// With nested ops and terminators, but for modules, transform ops and one
  /// function.
  size_t ops = 0;
  /// Operands, results and arguments.
  size_t values = 0;
  size_t axes = 0;
  size_t dynamicExtents = 0;
  /// Mentions of element types that a plainer one may stand in for.
  size_t oddTypes = 0;
  /// The names and numbers in the program and the pass options.
  size_t tokens = 0;
  /// The sum of the numbers in the text.
  double numbers = 0;
  /// The results of indexing maps that are out of order.
  size_t disorder = 0;
  size_t inputElements = 0;
  /// Input elements that do not follow from the one before.
  size_t inputSurprises = 0;
  double inputMagnitude = 0;

  auto operator<=>(const Size &) const = default;
};

/// `program` is the case's program, parsed.
Size sizeOf(const Case &tested, mlir::ModuleOp program);

} // namespace shapefuzz
