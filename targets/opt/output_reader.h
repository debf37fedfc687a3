#pragma once

#include "core/ir.h"
#include "targets/opt/opt_tool.h"

namespace shapefuzz {

/// Gives a tool's texts their meaning. One that the linked MLIR does not parse
/// is read from the tool's generic form of it, one function at a time.
class OutputReader {
public:
  /// Both outlive it, and it outlives what it reads.
  OutputReader(OptTool &tool, mlir::MLIRContext &context)
      : tool(tool), context(context) {}

  // See Target.
  llvm::Expected<Ir> import(const std::string &text,
                            const std::string &function);
  llvm::Expected<std::vector<std::string>> listFunctions(llvm::StringRef text);

  /// The same function as in `before`, in the tool's output for that.
  Ir follow(const Ir &before, std::string output);

  /// A native program in the spelling of a tool that reads only its generic
  /// form. Nothing unless the tool then holds just the same program.
  std::optional<Ir> respell(const Ir &input);

  /// Has the tool make at once the runs that importing these will need. Gives
  /// the texts that it will then get.
  std::vector<std::string> prepareInputs(llvm::ArrayRef<std::string> programs);
  void prepareOutputs(llvm::ArrayRef<std::string> outputs);

  /// The flags of the passes whose outputs it is about to follow.
  std::vector<std::string> passes;

private:
  struct Subject;

  llvm::Error undoLayouts(Subject &subject, mlir::ModuleOp program);

  /// Null unless the linked MLIR has the program just as the tool does.
  Program parseNatively(llvm::StringRef text, llvm::StringRef name);
  Ir read(std::string text, const std::shared_ptr<Subject> &subject);
  Ir readForeign(std::string text, const std::shared_ptr<Subject> &subject);
  Ir::Follower followerOf(const std::shared_ptr<Subject> &subject);

  OptTool &tool;
  mlir::MLIRContext &context;
  bool hasForeignInputs = false;
};

} // namespace shapefuzz
