// Recognises `for (int i = first; i < bound; i += step)` and its kin.
#pragma once

#include "transforms/rewrite/code.h"

namespace cureduce::transforms::general {

/// Its counter changes only in its head, and by a constant.
struct CountedLoop {
  const clang::ForStmt* loop;
  const clang::VarDecl* counter;
  const clang::BinaryOperator* test;
  std::int64_t step;
  /// Where they are constants.
  std::optional<std::int64_t> first;
  std::optional<std::int64_t> trips;
};

std::vector<CountedLoop> countedLoopsIn(const Syntax& syntax);

/// The body as one statement or more, with a number for the counter. Empty where it cannot be
/// repeated outside its loop, as with a `break` or a label.
std::optional<Pieces> passOf(const Syntax& syntax, const CountedLoop& counted, std::int64_t trip);

/// The counter's value on a trip, counted from 0, as the text of its initialiser or its bound.
std::string counterOn(const CountedLoop& counted, std::int64_t trip);

} // namespace cureduce::transforms::general
