// Replaces a vector type such as `uchar4` by one of its components, everywhere at once.

#include "transforms/cuda/calls.h"
#include "transforms/rewrite/aggregates.h"
#include "transforms/rewrite/case_values.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/token_view.h"

namespace cureduce::transforms::cuda {
namespace {

using namespace clang;

bool isVector(const Syntax& syntax, const RecordDecl* record) {
  const SourceManager& sources = syntax.ast().getSourceManager();
  return record && record->getIdentifier() && llvm::isDigit(record->getName().back()) &&
         record->getName() != "dim3" &&
         sources.getFilename(sources.getFileLoc(record->getLocation())).ends_with("vector_types.h");
}

/// The toolkit's own variables and functions go on needing the vector, as `threadIdx` or `__dp4a`.
bool isNeededByToolkit(const Syntax& syntax, const Expr& vector) {
  const auto isToolkits = [&](const Decl* declaration) {
    return declaration && !declaration->isImplicit() &&
           !syntax.rangeOf(SourceRange(declaration->getLocation()));
  };
  if (const auto* name = dyn_cast<DeclRefExpr>(&vector); name && isToolkits(name->getDecl()))
    return true;
  if (const auto* call = dyn_cast<CallExpr>(&vector);
      call && !isListOfParts(vector) && isToolkits(calleeOf(*call)))
    return true;
  const auto* user = dyn_cast_or_null<CallExpr>(syntax.parentOf(vector));
  return user && isToolkits(calleeOf(*user));
}

std::optional<Edit> scalarize(const Subject& subject, const RecordDecl& vector, const Part& kept) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  const TokenView tokens(syntax);
  for (const int name : tokens.find(vector.getName()))
    edit.replace(tokens.range(name), join(spell(syntax, kept.type)));
  for (const Expr* value : syntax.expressions()) {
    if (const auto* member = dyn_cast<MemberExpr>(value);
        member && member->getMemberDecl()->getDeclContext() == &vector) {
      const Range range{syntax.rangeOf(*member->getBase()).end, syntax.rangeOf(*member).end};
      edit.replace(range, member->isArrow() ? join("[0]") : Pieces());
    }
    if (recordOf(*value) != &vector)
      continue;
    if (isNeededByToolkit(syntax, *value))
      return std::nullopt;
    if (isListOfParts(*value) && !isa<ParenExpr>(value) &&
        !isa_and_nonnull<CXXFunctionalCastExpr>(syntax.parentOf(*value))) {
      const std::optional<Code> part = partOf(syntax, *value, kept);
      if (!part)
        return std::nullopt;
      edit.replacements.push_back(replaceExpression(syntax, *value, *part));
    }
  }
  keepOnlyMember(subject, vector.getName(), kept.index, edit);
  return edit;
}

} // namespace

Edits scalarizeVectors(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  llvm::SetVector<const RecordDecl*> vectors;
  for (const TypeLoc type : syntax.types())
    if (const RecordDecl* record = type.getType()->getAsRecordDecl(); isVector(syntax, record))
      vectors.insert(record);
  Edits edits;
  for (const RecordDecl* vector : vectors)
    for (const Part& part : partsOf(syntax, syntax.ast().getCanonicalTagType(vector)))
      if (auto edit = scalarize(subject, *vector, part))
        addOnce(edits, std::move(*edit));
  return edits;
}

} // namespace cureduce::transforms::cuda
