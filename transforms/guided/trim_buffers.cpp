// Shrinks each buffer to the part that is accessed, and rebases the offsets into it.

#include "transforms/guided/observed.h"
#include "transforms/rewrite/buffers.h"
#include "transforms/rewrite/literals.h"
#include "transforms/rewrite/removal.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

std::optional<std::uint64_t> fixedValueOf(const Subject& subject, const Expr& expression) {
  const ObservedValue* value = valueOf(subject, expression);
  if (value == nullptr)
    return constantOf(subject.syntax, expression);
  return value->constantEverywhere && hasOneValue(subject, expression) ? std::optional(value->bits)
                                                                       : std::nullopt;
}

/// How many elements the source no longer skips, and the replacements that see to it.
struct Rebasing {
  std::uint64_t elements = 0;
  std::vector<Replacement> replacements;
};

/// For a pointer whose first use is `p += n;`.
std::optional<Rebasing> dropAdvance(const Subject& subject, const Expr& firstUse) {
  const Syntax& syntax = subject.syntax;
  const auto* advance = dyn_cast_or_null<BinaryOperator>(syntax.parentOf(firstUse));
  if (advance == nullptr || advance->getOpcode() != BO_AddAssign ||
      syntax.parentOf(*advance) != syntax.kernel().getBody())
    return std::nullopt;
  const std::optional<std::uint64_t> step = fixedValueOf(subject, *advance->getRHS());
  return step ? std::optional(Rebasing{*step, {removeStatement(syntax, *advance)}}) : std::nullopt;
}

/// For a pointer whose every use is `p[n]`, with one value of `n`.
std::optional<Rebasing> lowerIndices(const Subject& subject, std::span<const Expr* const> uses,
                                     std::uint64_t elements) {
  const Syntax& syntax = subject.syntax;
  Rebasing rebasing{elements};
  for (const Expr* use : uses) {
    const auto* element = dyn_cast_or_null<ArraySubscriptExpr>(syntax.parentOf(*use));
    const Expr* index = element != nullptr ? syntax.written(element->getIdx()) : nullptr;
    const std::optional<std::uint64_t> value =
        index != nullptr ? fixedValueOf(subject, *index) : std::nullopt;
    if (!value || *value < elements)
      return std::nullopt;
    rebasing.replacements.push_back(
        replaceExpression(syntax, *index, {{std::to_string(*value - elements)}}));
  }
  return rebasing;
}

Rebasing rebasingOf(const Subject& subject, std::string_view buffer, std::uint64_t unused) {
  for (const ParmVarDecl* pointer : subject.syntax.kernel().parameters()) {
    const std::vector<const Expr*>& uses = subject.syntax.usesOf(*pointer);
    if (pointer->getNameAsString() != buffer || uses.empty() || unused == 0)
      continue;
    if (const std::optional<Rebasing> dropped = dropAdvance(subject, *uses.front()))
      return dropped->elements <= unused ? *dropped : Rebasing{};
    return lowerIndices(subject, uses, unused).value_or(Rebasing{});
  }
  return {};
}

} // namespace

Edits trimBuffers(const Subject& subject) {
  if (subject.observations.accessed.empty())
    return {};
  const Buffers buffers(subject);
  Edit rebased;
  Edit shortened;
  for (const auto& [buffer, accessed] : subject.observations.accessed) {
    const std::uint64_t size = std::max<std::uint64_t>(buffers.elementSize(buffer), 1);
    const Rebasing rebasing = rebasingOf(subject, buffer, accessed.begin / size);
    if (buffers.keep(buffer, {rebasing.elements * size, accessed.end}, rebased))
      llvm::append_range(rebased.replacements, rebasing.replacements);
    buffers.keep(buffer, {0, accessed.end}, shortened);
  }
  Edits edits;
  if (!rebased.replacements.empty())
    edits.push_back(std::move(rebased));
  if (!shortened.arguments.empty())
    edits.push_back(std::move(shortened));
  return edits;
}

} // namespace cureduce::transforms::guided
