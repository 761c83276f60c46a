// Random expressions and statements, each with a function that runs it on the host. They may well
// be undefined, and then that function throws.
#pragma once

#include "tests/oracle/reference/generated_arithmetic.h"

namespace cureduce::generated {

/// One thread's variables, a cell for each scalar.
using Cells = std::vector<Integer>;

struct Expression {
  std::string text;
  IntegerType type;
  std::function<Integer(const Cells&)> value;
};

/// An lvalue.
struct Place {
  std::string text;
  IntegerType type;
  std::function<std::size_t(const Cells&)> cell;
};

struct Statement {
  std::string text;
  std::function<void(Cells&)> run;
};

class CodeMaker {
public:
  /// The first cells are those of `u32 table[tableSize]`.
  static constexpr unsigned tableSize = 8;
  /// What the statements need at file scope.
  static const std::string_view prelude;

  explicit CodeMaker(std::uint64_t seed) : random_(seed) {}

  /// From 0 up to `bound`, the same with every standard library.
  unsigned below(std::size_t bound) { return random_() % bound; }
  IntegerType anyType();
  /// Often one at the edge of the type.
  Integer anyValue(IntegerType type);

  /// The caller declares it.
  Place addVariable(std::string name, IntegerType type);
  const std::vector<Place>& variables() const { return variables_; }
  std::size_t cellCount() const { return cellCount_; }

  Place place(unsigned depth);
  Expression expression(unsigned depth);
  Statement statement(unsigned depth);

private:
  Expression literal();
  Expression masked(unsigned depth, unsigned mask);
  Expression binary(unsigned depth);
  Expression unary(unsigned depth);
  Expression choice(unsigned depth);
  Expression intrinsic(unsigned depth);
  Expression throughDouble(unsigned depth);
  Expression tableByte(unsigned depth);
  Statement assignment();
  Statement call();
  Statement branch(unsigned depth);
  Statement loop(unsigned depth);

  std::mt19937_64 random_;
  std::vector<Place> variables_;
  /// Of the loops around the code that is being made. They are only read.
  std::vector<Place> counters_;
  std::size_t cellCount_ = tableSize;
};

} // namespace cureduce::generated
