// Lays the source out in LLVM's style. Only white space changes, so each token keeps its origin.

#include "transforms/rewrite/edits.h"

#include <clang/Format/Format.h>

namespace cureduce::transforms::general {

Edits formatSource(const Subject& subject) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.MaxEmptyLinesToKeep = 0;
  // Each statement gets a line, and so an entry in the line map.
  style.AllowShortFunctionsOnASingleLine = clang::format::FormatStyle::SFS_Empty;
  style.KeepEmptyLines.AtStartOfFile = false;
  style.BreakStringLiterals = false;
  style.FixNamespaceComments = false;
  style.SortUsingDeclarations = clang::format::FormatStyle::SUD_Never;

  const std::string& text = subject.kernelCase.source.text;
  Edit edit;
  for (const clang::tooling::Replacement& change :
       clang::format::reformat(style, text, {clang::tooling::Range(0, text.size())}, "kernel.cu"))
    edit.replace({change.getOffset(), change.getOffset() + change.getLength()},
                 {change.getReplacementText().str()});
  return unlessEmpty(std::move(edit));
}

} // namespace cureduce::transforms::general
