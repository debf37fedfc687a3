#include "core/ir.h"

#include "core/time_sheet.h"

namespace shapefuzz {

Ir::Ir(Program program, std::optional<std::string> text, Follower follow)
    : state(std::make_shared<State>(State{.isNative = true,
                                          .program = std::move(program),
                                          .text = std::move(text),
                                          .follow = std::move(follow)})) {}

Ir::Ir(Printer print, Reader read, Follower follow, Hasher hash)
    : state(std::make_shared<State>(State{.print = std::move(print),
                                          .read = std::move(read),
                                          .follow = std::move(follow),
                                          .hash = std::move(hash)})) {}

bool Ir::isPrintedLike(const Ir &other) const {
  std::optional<uint64_t> own =
      state->hash && other.state->hash ? state->hash() : std::nullopt;
  return own && own == other.state->hash();
}

Ir Ir::opaque(const std::string &whyNot, Printer print) {
  return {std::move(print),
          [=] { return makeError(Verdict::Unsupported, whyNot); }};
}

const std::string &Ir::text() const {
  if (!state->text)
    state->text = native()       ? printProgram(native())
                  : state->print ? state->print()
                                 : "";
  return *state->text;
}

llvm::Expected<mlir::ModuleOp> Ir::meaning() const {
  if (state->read)
    if (llvm::Error error =
            std::exchange(state->read, nullptr)().moveInto(state->program))
      state->unreadable = takeVerdict(std::move(error));
  if (state->unreadable)
    return llvm::make_error<VerdictError>(*state->unreadable);
  return *state->program;
}

bool areEquivalent(mlir::Operation *one, mlir::Operation *other) {
  Timed timed(Work::Snapshots);
  return mlir::OperationEquivalence::isEquivalentTo(
      one, other, mlir::OperationEquivalence::IgnoreLocations);
}

} // namespace shapefuzz
