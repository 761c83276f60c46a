// Finds all that a kernel needs of a program.
#pragma once

#include "frontend/step_zero/prune/pieces.h"
#include "frontend/step_zero/prune/references.h"

namespace cureduce::frontend {

struct Needs {
  /// For each word, whether it stays.
  std::vector<bool> words;
  /// The closing braces that become semicolons.
  std::vector<std::size_t> endsOfDroppedBodies;
  /// The user's functions that stay.
  std::vector<const clang::FunctionDecl*> functions;
  /// What the words that stay name in the headers of the toolkit and the system.
  std::vector<Reference> libraryUses;
};

Needs needsOf(const Program& program, const Survey& survey,
              const std::vector<const clang::NamedDecl*>& roots);

} // namespace cureduce::frontend
