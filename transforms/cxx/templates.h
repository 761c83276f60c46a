// The source's templates: their specialisations, the places that name them, and their arguments.
#pragma once

#include "transforms/rewrite/substitution.h"

#include <clang/AST/DeclTemplate.h>

namespace cureduce::transforms::cxx {

/// A place that names a template, such as `Tile<2>` or the `clamp` of `clamp(v, 0, 9)`.
struct TemplateUse {
  Range name;
  /// From `<` to `>`; empty where all arguments are deduced.
  Range angles;
  std::vector<Range> arguments;
  /// Null where it depends on the parameters of a template around it, and for an alias.
  const clang::NamedDecl* specialization = nullptr;
  bool isDependent = false;
};

/// Function, class, variable and alias templates, each by its first declaration.
std::vector<const clang::TemplateDecl*> templatesOf(const Syntax& syntax);
std::vector<TemplateUse> usesOfTemplate(const Syntax& syntax, const clang::TemplateDecl& generic);
/// The arguments of each specialisation, in the order of first use.
std::vector<llvm::ArrayRef<clang::TemplateArgument>>
argumentListsOf(const Syntax& syntax, const clang::TemplateDecl& generic);
/// Explicit and partial ones, which have a text of their own.
std::vector<const clang::Decl*> writtenSpecializationsOf(const Syntax& syntax,
                                                         const clang::TemplateDecl& generic);

/// Puts an argument in the place of its parameter. False if it cannot be written at `offset`.
bool substituteArgument(const Syntax& syntax, const clang::NamedDecl& parameter,
                        const clang::TemplateArgument& argument, Range within, std::uint32_t offset,
                        Substitution& substitution);
/// Like `substituteArgument`, for all parameters that are named in `within`.
bool substituteArguments(const Syntax& syntax, const clang::TemplateParameterList& parameters,
                         llvm::ArrayRef<clang::TemplateArgument> arguments, Range within,
                         std::uint32_t offset, Substitution& substitution);

/// Leaves only the chosen branch of each `if constexpr` in an instantiated body: outside a
/// template, the other would have to compile too.
void resolveConstexprIfs(const Syntax& syntax, const clang::Stmt& body, Substitution& substitution);

/// Takes away a use's arguments, and the `template` keyword that may announce them.
void removeAngles(const Syntax& syntax, const TemplateUse& use, Substitution& substitution);

} // namespace cureduce::transforms::cxx
