#pragma once

#include "check/workbench.h"

namespace shapefuzz {

/// Tells whether a program is right (`pass`), wrong (a finding) or beyond
/// telling.
using Oracle = llvm::function_ref<Judgement(mlir::ModuleOp)>;

/// The oracle's word, or why `ir` cannot be read. Without an oracle, any IR
/// that can be read passes.
Judgement judgeIr(const Ir &ir, Oracle oracle);

/// Runs a job of Workbench::jobFor in a child process, so that a crash or a
/// hang is a verdict like any other, and asks `oracle`, if given, about the
/// result. After a crash inside a pattern, the judgement's blame names that
/// pattern. A finding has `after` if the step gave a program that can be
/// printed.
Judgement tryStep(const Workbench &bench, const CompileJob &job,
                  Oracle oracle = nullptr);

/// What a step that is known to do no harm makes of `program`, in this process;
/// null if it fails.
Program applyStep(const Workbench &bench, const Step &step, Program program);

} // namespace shapefuzz
