// Replaces a long number by 1, and else drops its sign or its suffix.

#include "transforms/general/places.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/transform.h"

namespace cureduce::transforms::general {

using namespace clang;

Edits simplifyLiterals(const Subject& subject) {
  // Shorter numbers read well enough to be not worth a candidate.
  constexpr std::size_t longNumber = 4;
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Expr* place : valuePlaces(syntax)) {
    const Range range = syntax.rangeOf(*place);
    const std::string_view text = syntax.text(range);
    if (!isLiteral(*place) || place->getBeginLoc().isMacroID())
      continue;
    if (isa<UnaryOperator>(place)) {
      edits.push_back(editOf({syntax.tokenAfter(range.begin), {}}));
      continue;
    }
    if (text.size() >= longNumber && isa<IntegerLiteral, FloatingLiteral>(place)) {
      const std::uint64_t one = isa<IntegerLiteral>(place) ? 1
                                : place->getType()->isSpecificBuiltinType(BuiltinType::Float)
                                    ? std::bit_cast<std::uint32_t>(1.0F)
                                    : std::bit_cast<std::uint64_t>(1.0);
      if (const std::optional<Code> literal = literalFor(syntax, *place, one))
        edits.push_back(editOf({range, literal->pieces}));
    }
    const std::size_t digits = text.find_last_not_of("uUlL") + 1;
    if (isa<IntegerLiteral>(place) && digits < text.size())
      edits.push_back(editOf({range, join(text.substr(0, digits))}));
  }
  return edits;
}

} // namespace cureduce::transforms::general
