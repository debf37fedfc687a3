#pragma once

#include "core/case.h"
#include "core/program.h"

namespace shapefuzz {

/// A case while one reduction edits it. An edit need not leave a valid program:
/// what does not verify is thrown away.
class Draft {
public:
  /// Takes the first of the case's runs.
  Draft(Program program, const Case &base);

  mlir::ModuleOp module() const { return *program; }
  /// The function that gets the inputs, of any dialect; null if there is none.
  mlir::Operation *tested() const;
  /// Every op that the text shows below the module, parents first.
  llvm::SmallVector<mlir::Operation *> ops() const;
  template <typename Op>
  llvm::SmallVector<Op> ops() const {
    return llvm::map_to_vector(
        llvm::make_filter_range(ops(), llvm::IsaPred<Op>), llvm::CastTo<Op>);
  }

  /// What the interpreter computes for the tested function's arguments, and for
  /// the results of the ops directly in it. Call it before any edit.
  llvm::DenseMap<mlir::Value, Tensor> trace() const;
  /// Null for anything but an argument of the tested function that has an
  /// input.
  Tensor *inputOf(mlir::Value value);

  /// Appends an argument to `function`. Its input is `value`, or else a guess.
  mlir::Value addArgument(mlir::Operation *function, mlir::Type type,
                          const Tensor *value = nullptr);
  void eraseArgument(mlir::BlockArgument argument);
  /// A constant that `user` can use.
  mlir::Value constant(mlir::TypedAttr value, mlir::Operation *user);
  /// Takes `text` for the program. One that does not parse changes nothing.
  void replaceText(llvm::StringRef text);

  /// Erases the ops and arguments that the edits left unused, and brings
  /// signatures and inputs into line with the code.
  void tidy();

  std::string function;
  Schedule schedule;
  std::optional<Inputs> inputs;
  /// Some input is a guess, so other inputs may do where these are undefined.
  bool inputsAreGuessed = false;

private:
  void spareUnused();
  void eraseUnused();
  void fitInputs();

  Program program;
};

/// `tensor` cut or repeated to `shape`, which has the same rank.
Tensor resize(const Tensor &tensor, llvm::ArrayRef<int64_t> shape);

/// Element `position` of a sequence of small positive numbers, as `type`.
uint64_t sampleElement(ElementType type, size_t position);

} // namespace shapefuzz
