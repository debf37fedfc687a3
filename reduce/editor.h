#pragma once

#include "core/case_space.h"
#include "reduce/assistant.h"
#include "reduce/blind_spots.h"
#include "reduce/size.h"

namespace shapefuzz {

/// How programs are read and written.
enum class Syntax {
  Custom,
  Generic,
  /// Generic, and no op is known: for those of another version of MLIR.
  Opaque,
};

struct SizedCase {
  Case tested;
  Size size;
};

/// Some of the sites of one of allReductions().
struct Edit {
  size_t reduction = 0;
  size_t begin = 0;
  size_t end = 0;
};

/// Makes candidates. Odd IR crashes verifiers and printers, so a child does it.
class Editor {
public:
  /// With `level`, a candidate that the interpreter knows must be defined and
  /// have something to judge, and may get inputs of that level; and no
  /// candidate has new BlindSpots. Once `stop` holds there are no more
  /// candidates.
  Editor(mlir::MLIRContext &context, std::optional<ProgramLevel> level,
         InputMaker makeInputs, std::function<bool()> stop);

  void setSyntax(Syntax chosen) { syntax = chosen; }
  /// The case as the editor writes it, with one run at most. Fails with the
  /// parser's message.
  llvm::Expected<SizedCase> rewrite(const Case &tested);
  size_t countSites(const SizedCase &from, size_t reduction);
  /// Nothing unless the result is valid and smaller.
  std::optional<SizedCase> apply(const SizedCase &from, const Edit &edit);

private:
  struct Request;
  struct Answer;

  Answer ask(const Case &tested, Request request);
  Answer serve(const Request &request);

  mlir::MLIRContext &context;
  std::optional<ProgramLevel> level;
  InputMaker makeInputs;
  std::function<bool()> stop;
  Syntax syntax = Syntax::Custom;
  /// Of a candidate's run, by the cases that were rewritten.
  uint64_t stepLimit = 0;
  /// What the child was last sent.
  Case base;
  /// In the child: those of `base`, once an edit has needed them.
  std::optional<BlindSpots> blindSpots;
  /// In the child: whether its memory is limited yet.
  bool isLimited = false;
  Assistant assistant;
};

} // namespace shapefuzz
