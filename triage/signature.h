#pragma once

#include "core/judgement.h"

namespace shapefuzz {

/// The finest part of a blame.
struct Culprit {
  enum class Kind { Pattern, Folder, Pipeline, Stretch, Step };

  Kind kind = Kind::Step;
  /// For a Step, the schedule op or else the pass.
  std::string name;

  static Culprit of(const Blame &blame);

  /// "pattern FoldFill", "a folder", "pipeline LLVMGPUTileAndFuse", "up to
  /// cse", "transform.loop.peel".
  std::string str() const;
  static Culprit parse(llvm::StringRef text);

  auto operator<=>(const Culprit &) const = default;
};

/// What a judgement says about its bug, without looking at the program.
struct Symptom {
  /// `wrong-result` for a miscompile with a culprit, whichever oracle saw it.
  Verdict kind = Verdict::Pass;
  Culprit culprit;
  /// The innermost frames of a crash that are the compiler's own. There are
  /// none when the allocator or the verifier tripped over damage that was done
  /// earlier.
  std::vector<std::string> frames;
  /// Without frames: the words of the compiler's message, and for a refusal no
  /// op names. Empty for a miscompile and a hang, where it says nothing.
  std::string words;

  bool namesPattern() const { return culprit.kind == Culprit::Kind::Pattern; }
  /// A crash with frames, or a refusal: the same one in any pass.
  bool needsNoCulprit() const {
    return kind == Verdict::CompileFailure || !frames.empty();
  }
  /// Whether its signature rests on the blame alone, so that several bugs may
  /// share it.
  bool isCoarse() const {
    return !needsNoCulprit() &&
           (isMiscompile(kind) || kind == Verdict::Hang || namesPattern());
  }

  auto operator<=>(const Symptom &) const = default;
};

Symptom symptomOf(const Judgement &judgement);

/// Twelve hex digits, the same for judgements that show the same failure:
/// crashes with the same top frames, refusals with the same words but for op
/// names, and otherwise the same kind of verdict and the same culprit and, for
/// a culprit that is no pattern, the same words. For code generation, the same
/// back ends must also be right. The planted fault plays no part.
std::string signatureOf(const Judgement &judgement);

/// Twelve hex digits that stand for `text`.
std::string idOf(llvm::StringRef text);

} // namespace shapefuzz
