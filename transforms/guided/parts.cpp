#include "transforms/guided/parts.h"

namespace cureduce::transforms::guided {

using namespace clang;

Parts::Parts(const Syntax& syntax, std::size_t sourceSize) : parts_(1), owners_(sourceSize) {
  const auto add = [&](const Stmt* statement, const VarDecl* variable, Range range) {
    parts_.push_back({statement, variable, range, at(range.begin)});
    std::fill_n(owners_.begin() + range.begin, range.size(), size() - 1);
  };
  for (const Stmt* statement : syntax.statements()) {
    byStatement_[statement] = size();
    add(statement, nullptr, syntax.rangeOf(*statement));
    const auto* declarations = dyn_cast<DeclStmt>(statement);
    if (declarations == nullptr)
      continue;
    for (const Decl* declaration : declarations->decls()) {
      const auto* variable = dyn_cast<VarDecl>(declaration);
      const std::optional<Range> name = syntax.rangeOf(SourceRange(declaration->getLocation()));
      if (variable != nullptr && name && !isa<DecompositionDecl>(variable))
        add(statement, variable, {name->begin, std::max(name->end, syntax.rangeOf(*variable).end)});
    }
  }
}

} // namespace cureduce::transforms::guided
