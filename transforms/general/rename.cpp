// Gives short names to what has a numbered name, such as `v17`, or one that has become misleading.
// The user's other names stay, as they tell where the code came from.

#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/edits.h"
#include "transforms/syntax/token_view.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

bool isNumbered(StringRef name) {
  const StringRef stem = name.rtrim("0123456789").rtrim('_');
  return llvm::isDigit(name.back()) &&
         (stem.size() <= 1 ||
          llvm::is_contained({"arg", "fn", "func", "input", "temp", "tmp", "value", "var"}, stem));
}

/// A name that speaks of threads misleads once the source no longer asks which one it is.
bool misleads(const Syntax& syntax, StringRef name) {
  const TokenView tokens(syntax);
  return llvm::is_contained({"tid", "gid", "lane", "thread", "warp"}, name) &&
         tokens.find("threadIdx").empty() && tokens.find("blockIdx").empty();
}

/// The case names members and globals too, and a template by its arguments.
bool mayBeRenamed(const Subject& subject, const NamedDecl& declaration) {
  const Syntax& syntax = subject.syntax;
  if (const auto* variable = dyn_cast<VarDecl>(&declaration))
    return isKernelParameter(syntax, *variable) ? !isPinned(subject, cast<ParmVarDecl>(*variable))
                                                : variable->isLocalVarDeclOrParm();
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (function == &syntax.kernel())
    return subject.signature.kernel == function->getName();
  return function && !isa<CXXMethodDecl>(function);
}

std::string_view lettersFor(const Syntax& syntax, const NamedDecl& declaration) {
  if (isa<FunctionDecl>(declaration))
    return &declaration == &syntax.kernel() ? "kfgh" : "fgh";
  if (const DeclStmt* statement = syntax.statementOf(declaration);
      statement && isa<ForStmt>(syntax.parentOf(*statement)))
    return "ijklmn";
  return cast<VarDecl>(declaration).getType()->isPointerType() ? "pqrs" : "abcdexyzuvwtmn";
}

} // namespace

Edits renameDeclarations(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const TokenView tokens(syntax);
  Edit edit;
  // Whatever is spelled alike gets the same new name, so no name comes to hide another.
  std::map<std::string, std::vector<const NamedDecl*>> byName;
  std::vector<std::string> names;
  for (const NamedDecl* declaration : syntax.all<NamedDecl>())
    if (declaration->getIdentifier() && !isa<TemplateDecl>(declaration)) {
      auto& alike = byName[declaration->getNameAsString()];
      if (alike.empty())
        names.push_back(declaration->getNameAsString());
      alike.push_back(declaration);
    }

  std::set<char> given;
  for (const std::string& name : names) {
    const std::vector<const NamedDecl*>& alike = byName[name];
    const auto isFree = [&](const NamedDecl* each) { return mayBeRenamed(subject, *each); };
    if (!(isNumbered(name) || misleads(syntax, name)) || !std::ranges::all_of(alike, isFree))
      continue;
    const std::string_view letters = lettersFor(syntax, *alike.front());
    const auto* letter = std::ranges::find_if(letters, [&](char each) {
      return !given.contains(each) && tokens.find({&each, 1}).empty();
    });
    if (letter == letters.end())
      continue;
    given.insert(*letter);
    const std::string shorter(1, *letter);
    for (const int index : tokens.unqualified(name, tokens.everything()))
      edit.replace(tokens.range(index), {shorter});
    for (const NamedDecl* declaration : alike) {
      if (isKernelParameter(syntax, *declaration))
        renameArgument(subject, cast<ParmVarDecl>(*declaration), shorter, edit);
      if (declaration == &syntax.kernel() && !subject.kernelCase.kernel.empty())
        edit.kernel = shorter;
    }
  }
  return unlessEmpty(std::move(edit));
}

} // namespace cureduce::transforms::general
