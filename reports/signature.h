#pragma once

#include "reports/judgement.h"

namespace shapefuzz {

/// The words of a message's first line, without the places, numbers and types
/// that differ between two programs.
std::string wordsOf(llvm::StringRef message);

/// The innermost frames of a crash that are the compiler's own. There are none
/// when the allocator or the verifier tripped over damage that was done
/// earlier.
std::vector<std::string> topFramesOf(const Judgement &judgement);

/// What a judgement says about its bug, without looking at the program.
struct Symptom {
  /// `wrong-result` for a miscompile with a culprit, whichever oracle saw it.
  Verdict kind = Verdict::Pass;
  /// The finest part of the blame: "pattern FoldFill", "a folder",
  /// "transform.loop.peel", "cse", "pipeline LLVMGPUTileAndFuse".
  std::string culprit;
  /// See topFramesOf.
  std::vector<std::string> frames;
  /// Without frames: the words of the compiler's message, and for a refusal no
  /// op names. Empty for a miscompile and a hang, where it says nothing.
  std::string words;

  bool namesPattern() const;
  /// A crash with frames, or a refusal: the same one in any pass.
  bool needsNoCulprit() const;
  bool operator==(const Symptom &) const = default;
};

Symptom symptomOf(const Judgement &judgement);

/// Twelve hex digits, the same for judgements that show the same failure:
/// crashes with the same top frames, refusals with the same words but for op
/// names, and otherwise the same kind of verdict and the same culprit and, for
/// a culprit that is no pattern, the same words. For code generation, the same
/// back ends must also be right. The planted fault plays no part.
std::string signatureOf(const Judgement &judgement);

/// Whether the signature rests on the blame alone, so that several bugs may
/// share it.
bool hasCoarseSignature(const Judgement &judgement);

/// Twelve hex digits that stand for `text`.
std::string idOf(llvm::StringRef text);

} // namespace shapefuzz
