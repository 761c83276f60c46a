// Writes an integer type with fewer words, or takes a plainer one. All that are spelled alike
// change together, which keeps pointers and prototypes matched.

#include "transforms/rewrite/edits.h"

namespace cureduce::transforms::general {
namespace {

using namespace clang;

std::vector<std::string_view> simplerThan(BuiltinType::Kind kind) {
  switch (kind) {
  case BuiltinType::SChar:
  case BuiltinType::UChar:
    return {"char", "int"};
  case BuiltinType::Short:
  case BuiltinType::UShort:
    return {"short", "int"};
  case BuiltinType::UInt:
    return {"int", "unsigned"};
  case BuiltinType::Long:
  case BuiltinType::LongLong:
    return {"long"};
  case BuiltinType::ULong:
  case BuiltinType::ULongLong:
    return {"long", "size_t"};
  case BuiltinType::Int:
    return {"int"};
  default:
    return {};
  }
}

} // namespace

Edits simplifyTypes(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  std::map<BuiltinType::Kind, std::vector<Range>> places;
  for (const TypeLoc type : syntax.types())
    if (const auto builtin = type.getAs<BuiltinTypeLoc>())
      places[builtin.getTypePtr()->getKind()].push_back(*syntax.rangeOf(type.getSourceRange()));

  Edits edits;
  for (const auto& [kind, ranges] : places)
    for (const std::string_view simpler : simplerThan(kind)) {
      Edit edit;
      for (const Range range : ranges)
        if (syntax.text(range).size() > simpler.size() &&
            syntax.text(range).find("const") == std::string_view::npos)
          edit.replace(range, join(simpler));
      llvm::append_range(edits, unlessEmpty(std::move(edit)));
    }
  return edits;
}

} // namespace cureduce::transforms::general
