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
  /// The members that the declaration itself holds. Those that only the host can use are not read.
  std::vector<const clang::NamedDecl*> members;
};

/// A host function, or a static data member that is not constant.
bool isForHost(const clang::Decl& declaration);

/// A template is read as it is written, and an instantiation only where it is `declaration` itself.
Mentions mentionsIn(const clang::Decl& declaration);

} // namespace cureduce::frontend
