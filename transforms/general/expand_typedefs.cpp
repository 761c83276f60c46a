// Removes a typedef, and writes its type where its name stood.

#include "transforms/general/declarations.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/token_view.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

/// Types whose spelling is one run of words, which can stand wherever a typedef's name can.
bool isSpelledInOnePiece(QualType type) {
  const TagDecl* tag = type->getAsTagDecl();
  return tag ? tag->getIdentifier() != nullptr
             : type->isBuiltinType() || type->isTemplateTypeParmType() ||
                   (type->isPointerType() && isSpelledInOnePiece(type->getPointeeType()));
}

std::optional<Edit> expansionOf(const Syntax& syntax, const TypedefNameDecl& alias) {
  const QualType type = alias.getUnderlyingType();
  if (!isSpelledInOnePiece(type) || alias.getDescribedTemplate() || alias.hasAttrs() ||
      (alias.getDeclContext()->isDependentContext() && alias.isCXXClassMember()))
    return std::nullopt;
  const TokenView tokens(syntax);
  const Pieces spelling = {spell(syntax, type)};
  Edit edit = removeDeclarations(syntax, {&alias});
  for (const Range mention : syntax.mentionsOf(alias)) {
    int first = tokens.at(mention.begin);
    // A cast in the style of a call takes only one word.
    if (tokenCount(syntax, spelling) > 1 && tokens.isOneOf(first + 1, {"(", "{"}) &&
        !type->isRecordType())
      return std::nullopt;
    const int last = first;
    while (tokens[first - 1] == "::" && llvm::isAlnum(tokens[first - 2].back()))
      first -= 2;
    if (tokens[first - 1] == "using") {
      edit.remove(tokens.range(first - 1, last + 1));
      continue;
    }
    edit.replace(tokens.range(first, last), spelling);
  }
  return edit;
}

} // namespace

Edits expandTypedefs(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const TypedefNameDecl* alias : syntax.all<TypedefNameDecl>())
    if (syntax.isReferenced(*alias) && isOptional(subject, *alias))
      if (std::optional<Edit> edit = expansionOf(syntax, *alias);
          edit && savesTokens(syntax, *edit))
        edits.push_back(std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::general
