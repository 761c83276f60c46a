// The declarations that a source makes outside functions and classes.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

namespace cureduce::frontend {

/// Whether it is written in the main file, and not in a header.
bool isOwn(const clang::Decl& declaration);

/// Those of the main file in text order, also from within its namespaces and `extern` blocks.
std::vector<const clang::Decl*> ownDeclarations(const clang::ASTContext& ast);

/// The `__device__` and `__constant__` variables among them.
std::vector<const clang::VarDecl*> globalsIn(const clang::ASTContext& ast);

/// The variables in global memory that are not `const`: the `__device__` ones, also as instances of
/// templates, and the static variables of the functions and their instances.
std::vector<const clang::VarDecl*> changeableVariablesIn(const clang::ASTContext& ast);

/// Clang gives attributes of its own to all that is `constexpr`; those do not count.
template <class Attribute>
bool hasWritten(const clang::Decl& declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(),
                      [](const Attribute* attribute) { return !attribute->isImplicit(); });
}

/// What is written for a function: its template for an instantiation, and else the function itself,
/// also where that is an explicit specialisation.
const clang::FunctionDecl* writtenFormOf(const clang::FunctionDecl& function);

} // namespace cureduce::frontend
