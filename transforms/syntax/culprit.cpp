#include "transforms/syntax/culprit.h"

namespace cureduce::transforms {
namespace {

using namespace clang;

bool holdsWrongWrite(const Trace& trace, Range range) {
  return std::ranges::any_of(trace.wrongWrites,
                             [&](Point write) { return range.contains(write.offset); });
}

} // namespace

const ObservedValue* valueOf(const Subject& subject, const Expr& expression) {
  const auto& values = subject.observations.values;
  const auto found = values.find(subject.syntax.rangeOf(*expression.IgnoreParenImpCasts()));
  return found == values.end() ? nullptr : &found->second;
}

bool holdsCulprit(const Subject& subject, const Stmt& statement) {
  return holdsWrongWrite(subject.observations.trace, subject.syntax.rangeOf(statement));
}

bool removesCulprit(const Subject& subject, const Edit& edit) {
  return std::ranges::any_of(edit.replacements, [&](const Replacement& replacement) {
    return holdsWrongWrite(subject.observations.trace, replacement.range);
  });
}

} // namespace cureduce::transforms
