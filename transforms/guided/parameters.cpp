#include "transforms/guided/parameters.h"

#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/code.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce::transforms::guided {

using namespace clang;

NewParameters::NewParameters(const Subject& subject, const llvm::BitVector& left)
    : subject_(subject) {
  for (const Range token : subject.syntax.tokens())
    if (left[token.begin])
      taken_.insert(subject.syntax.text(token));
}

std::string NewParameters::add(QualType type, std::string_view stem, Value value) {
  std::string name(stem);
  while (taken_.contains(name))
    name = fmt::format("{}{}{}", stem, llvm::isDigit(stem.back()) ? "_" : "", ++numbered_);
  addAs(type, name, std::move(value));
  return name;
}

void NewParameters::addAs(QualType type, const std::string& name, Value value) {
  taken_.insert(name);
  declarations_.push_back(spell(subject_.syntax, type, name));
  values_[name] = std::move(value);
}

void NewParameters::moveTo(Edit& edit) {
  if (values_.empty())
    return;
  appendParameters(subject_.syntax, llvm::join(std::exchange(declarations_, {}), ", "), edit);
  for (const auto& [name, value] : std::exchange(values_, {}))
    edit.arguments[name] = value;
}

} // namespace cureduce::transforms::guided
