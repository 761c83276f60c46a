// Adds parameters to the kernel.
#pragma once

#include "transforms/syntax/syntax.h"
#include "transforms/transform.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringSet.h>

namespace cureduce::transforms::guided {

class NewParameters {
public:
  /// `left` holds the tokens that stay in the source, whose names are therefore taken.
  NewParameters(const Subject& subject, const llvm::BitVector& left);

  /// Returns its name: `stem`, with a number if that is taken.
  std::string add(clang::QualType type, std::string_view stem, Value value);
  /// Takes the place of a local variable, so its name is not checked.
  void addAs(clang::QualType type, const std::string& name, Value value);

  /// Hands those added so far to the edit. Their names stay taken.
  void moveTo(Edit& edit);

private:
  const Subject& subject_;
  llvm::StringSet<> taken_;
  unsigned numbered_ = 0;
  std::vector<std::string> declarations_;
  std::map<std::string, Value> values_;
};

} // namespace cureduce::transforms::guided
