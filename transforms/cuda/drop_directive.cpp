// Drops a `#pragma`, or an `#include` from which the source names nothing.

#include "transforms/cuda/calls.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cuda {
namespace {

using namespace clang;

/// Whether a location is in the header of an `#include` line, or in one that it includes.
bool comesFrom(const Syntax& syntax, SourceLocation location, llvm::StringRef line) {
  const SourceManager& sources = syntax.ast().getSourceManager();
  const llvm::StringRef header =
      line.drop_until([](char c) { return c == '<' || c == '"'; }).trim("<>\" \r");
  for (location = sources.getSpellingLoc(location); location.isValid();
       location = sources.getIncludeLoc(sources.getFileID(location)))
    if (sources.getFilename(location).ends_with(header))
      return true;
  return false;
}

/// Where the things that the source names are declared, and where its macros are defined.
std::set<SourceLocation> originsOfNames(const Syntax& syntax) {
  std::set<SourceLocation> origins;
  for (const Expr* expression : syntax.expressions()) {
    const auto* call = dyn_cast<CallExpr>(expression);
    const NamedDecl* callee = call ? calleeOf(*call) : nullptr;
    origins.insert(callee ? callee->getLocation() : expression->getBeginLoc());
  }
  for (const TypeLoc type : syntax.types()) {
    if (const auto alias = type.getAs<TypedefTypeLoc>())
      origins.insert(alias.getDecl()->getLocation());
    else if (const auto generic = type.getAs<TemplateSpecializationTypeLoc>();
             generic && generic.getTypePtr()->getTemplateName().getAsTemplateDecl() != nullptr)
      origins.insert(generic.getTypePtr()->getTemplateName().getAsTemplateDecl()->getLocation());
    else if (const auto tag = type.getAs<TagTypeLoc>())
      origins.insert(tag.getDecl()->getLocation());
  }
  return origins;
}

} // namespace

Edits dropDirectives(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const std::vector<Range> inclusions = inclusionsOf(syntax, "");
  const auto origins = inclusions.empty() ? std::set<SourceLocation>() : originsOfNames(syntax);
  Edits edits;
  for (const Range line : syntax.directives()) {
    const auto isFromLine = [&](SourceLocation origin) {
      return comesFrom(syntax, origin, syntax.text(line));
    };
    if (!llvm::is_contained(inclusions, line) || llvm::none_of(origins, isFromLine))
      edits.push_back(editOf({line, {}}));
  }
  return edits;
}

} // namespace cureduce::transforms::cuda
