// Mends an access out of bounds: reads zero in its place, wraps its index, or gives it more room.

#include "transforms/repairs/sites.h"
#include "transforms/rewrite/case_values.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/literals.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::repairs {
namespace {

using namespace clang;

/// Keeps each index into an array of known extent inside it. An index in bounds is not changed.
Edit wrapIndexes(const Syntax& syntax, const Expr& access) {
  Edit edit;
  for (const Stmt* node : nodesIn(syntax, access)) {
    const auto* element = dyn_cast<ArraySubscriptExpr>(node);
    const auto* array = element ? syntax.ast().getAsConstantArrayType(
                                      element->getBase()->IgnoreParenImpCasts()->getType())
                                : nullptr;
    if (!array)
      continue;
    const Code extent{join(fmt::format("{}u", array->getZExtSize()))};
    edit.replacements.push_back(replaceExpression(
        syntax, *element->getIdx(), binary(codeOf(syntax, *element->getIdx()), BO_Rem, extent)));
  }
  return edit;
}

/// Doubles the dynamic shared memory and each buffer. Later steps cut what is not needed.
Edit enlargeMemory(const Subject& subject) {
  const auto enlarge = [&](const Type& type, const Value& value,
                           const std::string&) -> std::optional<Value> {
    const auto* given = std::get_if<Elements>(&value.form);
    const std::uint64_t size = subject.signature.types[type.element].size;
    if (!given || type.kind != Type::Kind::Pointer || size == 0 || !given->type.empty())
      return std::nullopt;
    Elements elements = *given;
    elements.count =
        2 * elements.count.value_or(elements.items.size() + elements.raw.size() / size);
    return Value{elements};
  };
  Edit edit;
  changeValues(subject, enlarge, edit);
  if (Launch launch = subject.kernelCase.launch; launch.sharedBytes > 0) {
    launch.sharedBytes *= 2;
    edit.launch = launch;
  }
  return edit;
}

} // namespace

Edits repairBounds(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  const std::vector<Finding> findings = findingsOf(subject, {FindingKind::OutOfBounds});
  Edits edits;
  for (const Finding& finding : findings)
    for (const Expr* access : accessesAt(subject, finding.location)) {
      if (const auto zero = isRead(syntax, *access) ? zeroFor(syntax, *access) : std::nullopt)
        addOnce(edits, editOf(replaceExpression(syntax, *access, *zero)));
      addOnce(edits, wrapIndexes(syntax, *access));
    }
  if (!findings.empty())
    addOnce(edits, enlargeMemory(subject));
  return edits;
}

} // namespace cureduce::transforms::repairs
