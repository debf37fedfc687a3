#pragma once

#include "oracle/evaluation.h"

namespace shapefuzz {

struct Difference {
  /// As Evaluation::outputs names it.
  std::string output;
  /// The element's coordinates; nothing when the types or shapes differ.
  std::optional<Shape> index;
  /// A number, "poison", "uninitialised", or a type.
  std::string expected;
  std::string actual;
  /// The error bound that was exceeded, or where uninitialised data came from.
  /// It may be empty.
  std::string note;

  /// "result 0 at [1, 2]: expected 5, got 7 (note)".
  std::string str() const;
};

/// How well the elements of one output were seen. Those that the original
/// leaves undefined are in neither count.
struct Coverage {
  uint64_t counted = 0;
  /// Not judged, or within an error bound that is too wide to mean anything.
  uint64_t uncounted = 0;
};

struct Comparison {
  /// Elements that the expected side defines and that could be compared. An
  /// output with no elements counts as one, for its shape. A run with nothing
  /// judged is no `pass`.
  uint64_t judged = 0;
  /// An output of the wrong type or shape counts as one.
  uint64_t differing = 0;
  /// Set when `differing` is not zero.
  std::optional<Difference> first;
  /// One for each of the expected outputs, in their order.
  std::vector<Coverage> coverage;
};

/// Checks that `actual` refines `expected`: the same shapes, and the same value
/// wherever `expected` defines one. Floats may differ by the sum of the two
/// error bounds; +0 equals -0, and NaN equals NaN. An argument is compared only
/// if it is a memref in `expected`.
Comparison compare(const Evaluation &expected, const Evaluation &actual);

/// What `compare` makes of one element of two outputs of the same type and
/// shape; nothing if it is not judged.
std::optional<bool> agreesAt(const Output &expected, const Output &actual,
                             size_t position);

/// The positions of the elements whose agreement says nothing: those that are
/// not judged, and those whose error bound would also accept a typical other
/// element of the output. The outputs have the same type and shape.
std::vector<size_t> findUncounted(const Output &expected, const Output &actual);

/// Gives a run on a device the error bounds and unjudged elements of an
/// interpreted run of the program that it was compiled from. The original
/// program cannot show them where a pass brought in an inexact instruction.
void inheritUncertainty(Evaluation &onDevice, const Evaluation &interpreted);

} // namespace shapefuzz
