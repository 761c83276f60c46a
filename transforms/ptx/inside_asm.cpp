// Applies the transforms for PTX to the text of an `asm` statement. The text becomes the body of a
// kernel, with a register for each operand, and the kernel ends by storing the outputs.

#include "transforms/ptx/subject.h"
#include "transforms/rewrite/asm_text.h"

#include <regex>

namespace cureduce::transforms::assembly {

ProposeForPtx removeDead, removeUnused, fixBranches, useOperands, useConstants, dropModifiers;

namespace {

constexpr llvm::StringRef startOfText = ".pragma \"start\";";
constexpr llvm::StringRef endOfText = ".pragma \"end\";";

const char* typeOfOperand(llvm::StringRef constraint) {
  return constraint.contains('h')                               ? "b16"
         : constraint.contains('l') || constraint.contains('d') ? "b64"
                                                                : "b32";
}

std::string kernelAround(const clang::GCCAsmStmt& statement) {
  std::string declarations = ".reg .pred %unknown;\n";
  std::string stores;
  const unsigned outputs = statement.getNumOutputs();
  for (unsigned index = 0; index < outputs + statement.getNumInputs(); ++index) {
    const char* type =
        typeOfOperand(index < outputs ? statement.getOutputConstraint(index)
                                      : statement.getInputConstraint(index - outputs));
    declarations += fmt::format(".reg .{} %operand{}_;\n", type, index);
    // With two assignments that reach it, no transform puts another value into the store.
    if (index < outputs)
      stores += fmt::format("@%unknown mov.{0} %operand{1}_, 0;\nst.{0} [0], %operand{1}_;\n", type,
                            index);
  }
  std::string text = std::regex_replace(statement.getAsmString(), std::regex("%%"), "%");
  text = std::regex_replace(text, std::regex("%([0-9]+)"), "%operand$1_");
  return fmt::format(".entry k()\n{{\n{}{}\n{}\n{}\n{}ret;\n}}\n", declarations, startOfText.str(),
                     text, endOfText.str(), stores);
}

std::string asmTextIn(llvm::StringRef kernel) {
  const std::string text = kernel.split(startOfText).second.split(endOfText).first.str();
  return std::regex_replace(std::regex_replace(text, std::regex("%"), "%%"),
                            std::regex("%%operand([0-9]+)_"), "%$1");
}

/// None where the text cannot stand alone, as when it closes a scope of another statement.
std::vector<std::string> textsAfter(std::initializer_list<ProposeForPtx*> transforms,
                                    const clang::GCCAsmStmt& statement) try {
  const Case wrapped{Source::verbatim(kernelAround(statement), "asm")};
  const std::vector<ptx::Item> items = ptx::readListing(wrapped.source.text);
  const std::deque<PtxFunction> functions = functionsOf(items, "k");
  const Signature signature;
  const Observations observations;
  const PtxTrace trace;
  const PtxSubject subject{{wrapped, signature, observations}, items, functions, trace};
  const Range inside{static_cast<std::uint32_t>(wrapped.source.text.find(startOfText)),
                     static_cast<std::uint32_t>(wrapped.source.text.find(endOfText))};
  std::vector<std::string> texts;
  for (ProposeForPtx* transform : transforms)
    for (Edit edit : transform(subject)) {
      std::erase_if(edit.replacements,
                    [&](const Replacement& own) { return !inside.contains(own.range); });
      if (!edit.replacements.empty())
        texts.push_back(asmTextIn(applyEdit(wrapped, edit).source.text));
    }
  return texts;
} catch (const ptx::Unreadable&) {
  return {};
}

Edits editsInAsm(const Syntax& syntax, std::initializer_list<ProposeForPtx*> transforms) {
  Edits edits;
  for (const clang::GCCAsmStmt* statement : syntax.all<clang::GCCAsmStmt>())
    for (const std::string& text : textsAfter(transforms, *statement))
      if (std::optional<Edit> edit = withAsmText(syntax, *statement, text))
        edits.push_back(std::move(*edit));
  return edits;
}

} // namespace

Edits cleanAsm(const Subject& subject) {
  return editsInAsm(subject.syntax, {removeDead, removeUnused});
}

Edits simplifyAsm(const Subject& subject) {
  return editsInAsm(subject.syntax, {fixBranches, useOperands, useConstants, dropModifiers});
}

Edits splitAsm(const Subject& subject) {
  return editEach(
      subject.syntax.all<clang::GCCAsmStmt>(),
      [](const Syntax& syntax, const clang::GCCAsmStmt& statement) {
        return withAsmText(syntax, statement, statement.getAsmString());
      },
      subject.syntax);
}

} // namespace cureduce::transforms::assembly
