// Draws other integers for the inputs, and in every other edit for the literals too. A part of a
// small kernel often stays only because the bug does not show without it for these very values.

#include "kernel/values/binding.h"
#include "kernel/values/decoding.h"
#include "transforms/launch/values.h"
#include "transforms/syntax/syntax.h"

#include <llvm/Support/xxhash.h>
#include <random>

namespace cureduce::transforms::launch {
namespace {

constexpr unsigned variants = 96;
constexpr std::uint64_t mostElements = 32;

class Variation {
public:
  explicit Variation(const Subject& subject)
      : subject_(subject), random_(llvm::xxh3_64bits(subject.kernelCase.source.text)) {}

  Edit next(bool withLiterals) {
    Edit edit;
    forEachValue(subject_, [&](const Site& site) {
      if (std::optional<Edit> other = varied(site)) {
        edit.arguments.merge(other->arguments);
        edit.globals.merge(other->globals);
      }
    });
    for (const auto* literal : subject_.syntax.all<clang::IntegerLiteral>())
      if (withLiterals && !literal->getBeginLoc().isMacroID() && oneIn(2))
        vary(*literal, edit);
    return edit;
  }

private:
  bool oneIn(unsigned count) { return random_() % count == 0; }

  /// Small numbers change counts and conditions, and extremes provoke overflows.
  Bits numberFor(const Scalar& scalar) {
    const Integer sign = oneIn(2) ? 1 : -1;
    const Integer power = Integer{1} << ((8 << random_() % 4) - 1);
    const std::array<Integer, 4> numbers{sign * Integer(random_() % 4),
                                         sign * Integer(random_() % 100),
                                         sign * power - Integer(random_() % 2), Integer(random_())};
    return bitsOf(scalar, numbers[random_() % numbers.size()]);
  }

  static bool isInteger(const Scalar& scalar) {
    return scalar.kind == Type::Kind::Signed || scalar.kind == Type::Kind::Unsigned;
  }

  std::optional<Edit> varied(const Site& site) {
    if (const std::optional<Data> data = Data::at(site)) {
      const Extent& extent = data->extent();
      if (extent.count > mostElements)
        return std::nullopt;
      Bytes bytes = data->content().copy();
      bytes.resize(extent.count * extent.elementSize);
      for (std::uint64_t start = 0; start < bytes.size(); start += extent.elementSize)
        for (const Scalar& scalar : scalarsOf(site.types, extent.element))
          if (isInteger(scalar) && oneIn(3))
            store(scalar, numberFor(scalar), std::span(bytes).subspan(start));
      return data->with(std::move(bytes), extent.count);
    }
    if (!std::holds_alternative<Integer>(site.value.form) || oneIn(2))
      return std::nullopt;
    const Scalar scalar = scalarAt(site.types, site.slot);
    return isInteger(scalar) ? std::optional(site.replace(valueOf(scalar, numberFor(scalar))))
                             : std::nullopt;
  }

  void vary(const clang::IntegerLiteral& literal, Edit& edit) {
    const Range range = subject_.syntax.rangeOf(literal);
    const std::string_view text = subject_.syntax.text(range);
    // Compilers treat long loops in other ways than short ones.
    const std::uint64_t number = literal.getValue().getLimitedValue(INT32_MAX / 16);
    const std::array<std::uint64_t, 4> numbers{number + 1, 8 * number + 1, number / 2,
                                               32 + random_() % 100};
    edit.replace(range, {fmt::format("{}{}", numbers[random_() % numbers.size()],
                                     text.substr(text.find_last_not_of("uUlL") + 1))});
  }

  const Subject& subject_;
  std::mt19937_64 random_;
};

} // namespace

Edits varyValues(const Subject& subject) {
  Variation variation(subject);
  Edits edits;
  for (unsigned index = 0; index < variants; ++index)
    if (Edit edit = variation.next(index % 2 == 1);
        applyEdit(subject.kernelCase, edit) != subject.kernelCase &&
        !llvm::is_contained(edits, edit))
      edits.push_back(std::move(edit));
  return edits;
}

} // namespace cureduce::transforms::launch
