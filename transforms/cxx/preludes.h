// Statements that must run before others, collected so that each of those gets one insertion.
#pragma once

#include "transforms/rewrite/code.h"

#include <llvm/ADT/MapVector.h>

namespace cureduce::transforms::cxx {

class Preludes {
public:
  explicit Preludes(const Syntax& syntax) : syntax_(syntax) {}

  /// False where no statement is around `site`, or where it declares something that `site` uses.
  bool add(const clang::Stmt& site, const Pieces& statements);
  void addTo(Edit& edit) const;

private:
  const Syntax& syntax_;
  llvm::MapVector<const clang::Stmt*, Pieces> before_;
};

} // namespace cureduce::transforms::cxx
