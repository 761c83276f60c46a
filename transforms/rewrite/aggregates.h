// Structs, vectors and arrays seen as lists of their parts.
#pragma once

#include "transforms/rewrite/code.h"

namespace cureduce::transforms {

/// A member of a struct, or an element of an array.
struct Part {
  std::size_t index = 0;
  clang::QualType type;
  /// Empty for an element.
  std::string member;
};

/// Empty for other types, and for those whose parts cannot stand alone: unions, bit-fields, and
/// classes with bases or constructors.
std::vector<Part> partsOf(const Syntax& syntax, clang::QualType type);

/// The struct that is its type; else null. In a template, an expression may have no type at all.
const clang::CXXRecordDecl* recordOf(const clang::Expr& value);

/// The part that the expression around `whole` picks, as `whole.x` or `whole[2]` do.
std::optional<std::size_t> partPickedFrom(const Syntax& syntax, const clang::Expr& whole);

/// Whether it is written part by part, as `S{a, b}` or `make_int2(a, b)` are.
bool isListOfParts(const clang::Expr& whole);

/// The value of one part: from the list, if `whole` is one.
std::optional<Code> partOf(const Syntax& syntax, const clang::Expr& whole, const Part& part);

} // namespace cureduce::transforms
