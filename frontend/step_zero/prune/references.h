// What one declaration names.
#pragma once

#include <clang/AST/Decl.h>

namespace cureduce::frontend {

struct Reference {
  const clang::NamedDecl* target = nullptr;
  /// Of the name; invalid where the use is not written out, as with the type of an expression.
  clang::SourceLocation location;
};

struct Mentions {
  std::vector<Reference> references;
  /// Names of members whose class is known only in an instantiation.
  std::vector<clang::DeclarationName> dependentNames;
  /// The members that the declaration itself holds. The optional ones are not read.
  std::vector<const clang::NamedDecl*> members;
  /// The functions of which only the declaration was read.
  std::vector<const clang::FunctionDecl*> unreadBodies;
};

/// A host function, or a static data member that is not constant.
bool isForHost(const clang::Decl& declaration);

/// Whether a class is the same to the device without this member, as long as nothing names it.
bool isOptional(const clang::Decl& member);

using SkipsBody = llvm::function_ref<bool(const clang::FunctionDecl&)>;

/// A template is read as it is written, and an instantiation only where it is `declaration` itself.
Mentions mentionsIn(const clang::Decl& declaration, SkipsBody skipsBody);

} // namespace cureduce::frontend
