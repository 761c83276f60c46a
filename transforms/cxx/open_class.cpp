// Makes every member of a class public, so that its methods can move out of it.

#include "transforms/rewrite/code.h"
#include "transforms/syntax/token_view.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cxx {

Edits openClasses(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  Edits edits;
  for (const auto* record : syntax.all<clang::CXXRecordDecl>()) {
    if (!record->isThisDeclarationADefinition())
      continue;
    Edit edit;
    for (const clang::Decl* member : record->decls())
      if (const auto* label = llvm::dyn_cast<clang::AccessSpecDecl>(member))
        edit.remove(*syntax.rangeOf(label->getSourceRange()));
    for (const clang::CXXBaseSpecifier& base : record->bases())
      if (const int first = tokens.at(base.getBeginLoc());
          tokens.isOneOf(first, {"public", "protected", "private"}))
        edit.remove(tokens.range(first));
    if (edit.replacements.empty())
      continue;
    if (record->isClass())
      edit.replace(tokens.range(tokens.at(record->getInnerLocStart())), join("struct"));
    edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::cxx
