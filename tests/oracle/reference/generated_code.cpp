#include "tests/oracle/reference/generated_code.h"

namespace cureduce::generated {
namespace {

constexpr IntegerType i32{32, true};
constexpr IntegerType u32{32, false};

/// The first ten also make compound assignments.
constexpr BinaryOperator operators[] = {{"+"}, {"-"},  {"*"},  {"/"}, {"%"},  {"&"}, {"|"},
                                        {"^"}, {"<<"}, {">>"}, {"<"}, {"=="}, {">="}};

Expression read(const Place& place) {
  return {place.text, place.type, [place](const Cells& cells) { return cells[place.cell(cells)]; }};
}

Expression cast(IntegerType type, const Expression& operand) {
  return {fmt::format("({}){}", type.name(), operand.text), type,
          [=](const Cells& cells) { return type.wrap(operand.value(cells)); }};
}

} // namespace

const std::string_view CodeMaker::prelude = R"(
typedef signed char i8; typedef short i16; typedef int i32; typedef long long i64;
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;
typedef unsigned long long u64;
struct Pair { u8 low; u32 high; };
__device__ Pair split(u32 word) { return {(u8)word, word >> 8}; }
__device__ void mix(u32* __restrict__ cell, const Pair& pair) { *cell = *cell * pair.low + pair.high; }
)";

IntegerType CodeMaker::anyType() {
  static constexpr unsigned widths[] = {8, 16, 32, 32, 32, 64};
  return {widths[below(std::size(widths))], below(2) == 0};
}

Integer CodeMaker::anyValue(IntegerType type) {
  const Integer nearZero = Integer{below(5)} - 2;
  switch (below(4)) {
  case 0:
    return type.wrap((Integer{1} << (type.bits - 1)) + nearZero);
  case 1:
    return type.wrap(random_());
  case 2:
    return type.wrap(nearZero);
  default:
    return below(100);
  }
}

Place CodeMaker::addVariable(std::string name, IntegerType type) {
  return variables_.emplace_back(
      Place{std::move(name), type, [cell = cellCount_++](const Cells&) { return cell; }});
}

Place CodeMaker::place(unsigned depth) {
  if (depth == 0 || below(4) != 0)
    return variables_[below(variables_.size())];
  const Expression index = masked(depth - 1, tableSize - 1);
  return {fmt::format("table[{}]", index.text), u32, [index](const Cells& cells) {
            const Integer at = index.value(cells);
            if (at < 0 || at >= tableSize)
              throw UndefinedBehavior{FindingKind::OutOfBounds};
            return static_cast<std::size_t>(at);
          }};
}

Expression CodeMaker::literal() {
  const IntegerType type = anyType();
  const Integer value = anyValue(type);
  return {fmt::format("({}){:#x}ull", type.name(), static_cast<std::uint64_t>(value)), type,
          [value](const Cells&) { return value; }};
}

/// Now and then the mask is a bit too wide, so that only the values keep the result in range.
Expression CodeMaker::masked(unsigned depth, unsigned mask) {
  if (below(6) == 0)
    mask = 2 * mask + 1;
  const Expression operand = expression(depth);
  return {fmt::format("({} & {})", operand.text, mask), commonType(operand.type, i32),
          [=](const Cells& cells) { return operand.value(cells) & mask; }};
}

Expression CodeMaker::binary(unsigned depth) {
  const BinaryOperator operation = operators[below(std::size(operators))];
  const Expression left = expression(depth);
  const Expression right = operation.isShift() ? masked(depth, 31) : expression(depth);
  return {fmt::format("({} {} {})", left.text, operation.sign, right.text),
          operation.resultType(left.type, right.type), [=](const Cells& cells) {
            return operation.apply(left.type, left.value(cells), right.type, right.value(cells));
          }};
}

Expression CodeMaker::unary(unsigned depth) {
  const Expression operand = expression(depth);
  const IntegerType type = operand.type.promoted();
  if (below(2) == 0)
    return {fmt::format("(-{})", operand.text), type,
            [=](const Cells& cells) { return resultIn(type, -operand.value(cells)); }};
  return {fmt::format("(~{})", operand.text), type,
          [=](const Cells& cells) { return type.wrap(~operand.value(cells)); }};
}

Expression CodeMaker::choice(unsigned depth) {
  const Expression condition = binary(depth);
  const Expression first = expression(depth);
  if (below(3) == 0)
    return {fmt::format("({} && {})", condition.text, first.text), i32,
            [=](const Cells& cells) -> Integer {
              return condition.value(cells) && first.value(cells);
            }};
  const Expression second = expression(depth);
  const IntegerType type = commonType(first.type, second.type);
  return {fmt::format("({} ? {} : {})", condition.text, first.text, second.text), type,
          [=](const Cells& cells) {
            return type.wrap((condition.value(cells) ? first : second).value(cells));
          }};
}

Expression CodeMaker::intrinsic(unsigned depth) {
  struct Intrinsic {
    std::string_view call;
    Integer (*compute)(Integer, Integer);
  };
  static constexpr Intrinsic intrinsics[] = {
      {"min({}, {})", [](Integer a, Integer b) { return std::min(a, b); }},
      {"(abs({}) ^ {})", [](Integer a, Integer b) { return resultIn(i32, a < 0 ? -a : a) ^ b; }},
      {"__mulhi({}, {})", [](Integer a, Integer b) { return a * b >> 32; }},
      {"__hadd({}, {})", [](Integer a, Integer b) { return (a + b) >> 1; }},
      {"__mul24({}, {})",
       [](Integer a, Integer b) {
         return i32.wrap(IntegerType{24}.wrap(a) * IntegerType{24}.wrap(b));
       }},
      {"(__popc({}) + __clz({}))",
       [](Integer a, Integer b) -> Integer {
         return std::popcount(static_cast<std::uint32_t>(a)) +
                std::countl_zero(static_cast<std::uint32_t>(b));
       }},
  };
  const Intrinsic chosen = intrinsics[below(std::size(intrinsics))];
  const Expression first = cast(i32, expression(depth));
  const Expression second = cast(i32, expression(depth));
  return {
      fmt::format(fmt::runtime(chosen.call), first.text, second.text), i32,
      [=](const Cells& cells) { return chosen.compute(first.value(cells), second.value(cells)); }};
}

/// A double holds the product exactly.
Expression CodeMaker::throughDouble(unsigned depth) {
  const Expression operand = cast(i32, expression(depth));
  const IntegerType type = anyType();
  return {fmt::format("({})({} * 1.5)", type.name(), operand.text), type, [=](const Cells& cells) {
            const Integer truncated = operand.value(cells) * 3 / 2;
            if (type.wrap(truncated) != truncated)
              throw UndefinedBehavior{FindingKind::FloatCast};
            return truncated;
          }};
}

Expression CodeMaker::tableByte(unsigned depth) {
  const Expression index = masked(depth, 4 * tableSize - 1);
  return {fmt::format("((u8*)table)[{}]", index.text), {8, false}, [=](const Cells& cells) {
            const Integer at = index.value(cells);
            if (at >= 4 * tableSize)
              throw UndefinedBehavior{FindingKind::OutOfBounds};
            return cells[at / 4] >> 8 * (at % 4) & 255;
          }};
}

Expression CodeMaker::expression(unsigned depth) {
  if (depth == 0 || below(6) == 0) {
    if (!counters_.empty() && below(4) == 0)
      return read(counters_[below(counters_.size())]);
    return below(4) == 0 ? literal() : read(place(depth));
  }
  switch (below(12)) {
  case 0:
    return unary(depth - 1);
  case 1:
    return choice(depth - 1);
  case 2:
    return intrinsic(depth - 1);
  case 3:
    return throughDouble(depth - 1);
  case 4:
    return tableByte(depth - 1);
  case 5: {
    const IntegerType type = anyType();
    return cast(type, expression(depth - 1));
  }
  default:
    return binary(depth - 1);
  }
}

Statement CodeMaker::assignment() {
  const Place target = place(2);
  const Expression source = expression(3);
  if (below(2) == 0)
    return {fmt::format("{} = {};", target.text, source.text), [=](Cells& cells) {
              cells[target.cell(cells)] = target.type.wrap(source.value(cells));
            }};
  const BinaryOperator operation = operators[below(10)];
  return {fmt::format("{} {}= {};", target.text, operation.sign, source.text), [=](Cells& cells) {
            Integer& cell = cells[target.cell(cells)];
            cell = target.type.wrap(
                operation.apply(target.type, cell, source.type, source.value(cells)));
          }};
}

Statement CodeMaker::call() {
  const unsigned index = below(tableSize);
  const Expression word = cast(u32, expression(2));
  return {fmt::format("mix(&table[{}], split({}));", index, word.text), [=](Cells& cells) {
            const Integer value = word.value(cells);
            cells[index] = u32.wrap(cells[index] * (value & 255) + (value >> 8));
          }};
}

Statement CodeMaker::branch(unsigned depth) {
  const Expression condition = binary(1);
  const Statement first = statement(depth);
  const Statement second = statement(depth);
  return {fmt::format("if {} {{ {} }} else {{ {} }}", condition.text, first.text, second.text),
          [=](Cells& cells) { (condition.value(cells) ? first : second).run(cells); }};
}

Statement CodeMaker::loop(unsigned depth) {
  const Expression limit = masked(1, 3);
  const std::size_t cell = cellCount_++;
  const std::string name = fmt::format("k{}", cell);
  counters_.push_back({name, i32, [cell](const Cells&) { return cell; }});
  const Statement first = statement(depth);
  const Statement second = statement(depth);
  counters_.pop_back();
  return {fmt::format("for (i32 {0} = 0; {0} < {1}; {0}++) {{ {2} {3} }}", name, limit.text,
                      first.text, second.text),
          [=](Cells& cells) {
            for (cells[cell] = 0; cells[cell] < limit.value(cells); ++cells[cell]) {
              first.run(cells);
              second.run(cells);
            }
          }};
}

Statement CodeMaker::statement(unsigned depth) {
  switch (depth == 0 ? 2 + below(6) : below(8)) {
  case 0:
    return branch(depth - 1);
  case 1:
    return loop(depth - 1);
  case 2:
    return call();
  default:
    return assignment();
  }
}

} // namespace cureduce::generated
