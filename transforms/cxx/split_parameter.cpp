// Passes the used members of a kernel's struct parameter as parameters of their own.

#include "transforms/rewrite/aggregates.h"
#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/case_values.h"
#include "transforms/rewrite/fresh_names.h"
#include "transforms/rewrite/removal.h"

namespace cureduce::transforms::cxx {
namespace {

using namespace clang;

/// The accesses, by the index of their member; empty if the struct is also used as a whole.
std::map<std::size_t, std::vector<Range>> accessesOf(const Syntax& syntax,
                                                     const ParmVarDecl& parameter) {
  std::map<std::size_t, std::vector<Range>> accesses;
  for (const Expr* use : syntax.usesOf(parameter)) {
    const std::optional<std::size_t> index = partPickedFrom(syntax, *use);
    if (!index)
      return {};
    accesses[*index].push_back(syntax.rangeOf(*syntax.parentOf(withParentheses(syntax, *use))));
  }
  return accesses;
}

std::optional<Edit> splitParameter(const Subject& subject, const ParmVarDecl& parameter) {
  const Syntax& syntax = subject.syntax;
  const std::vector<Part> parts = partsOf(syntax, parameter.getType());
  const auto given = subject.kernelCase.arguments.find(parameter.getNameAsString());
  if (parts.empty() || given == subject.kernelCase.arguments.end())
    return std::nullopt;
  const Type& record =
      subject.signature.types[subject.signature.parameters[parameter.getFunctionScopeIndex()].type];
  const TokenView tokens(syntax);
  FreshNames names(syntax);
  Edit edit;
  edit.arguments[given->first] = std::nullopt;
  std::vector<std::string> declarations;
  for (const auto& [index, ranges] : accessesOf(syntax, parameter)) {
    const Part& part = parts[index];
    if (part.type->isArrayType())
      return std::nullopt;
    const bool isFree = tokens.unqualified(part.member, syntax.rangeOf(syntax.kernel())).empty();
    const std::string name = isFree ? part.member : names.take(given->first + "_" + part.member);
    declarations.push_back(spell(syntax, part.type, name));
    for (const Range range : ranges)
      edit.replace(range, join(name));
    edit.arguments[name] = memberValue(subject.signature, record, given->second, index);
    renameBuffer(subject, given->first + "." + part.member, name, edit);
  }
  if (declarations.empty())
    return std::nullopt;
  edit.replace(syntax.rangeOf(parameter), join(llvm::join(declarations, ", ")));
  if (const Decl& definition = *parameter.getType()->getAsCXXRecordDecl();
      llvm::is_contained(syntax.declarations(), &definition) &&
      syntax.mentionsOf(definition).size() == 1 &&
      syntax.rangeOf(parameter).contains(*syntax.mentionsOf(definition).begin()))
    edit.remove(wholeDeclaration(syntax, definition));
  return edit;
}

} // namespace

Edits splitKernelParameters(const Subject& subject) {
  const FunctionDecl& kernel = subject.syntax.kernel();
  return kernel.getPreviousDecl() ? Edits()
                                  : editEach(kernel.parameters(), splitParameter, subject);
}

} // namespace cureduce::transforms::cxx
