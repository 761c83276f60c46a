// Lets the wrong element's buffer do the work of an input too, so that the input can go: it starts
// with the value of a parameter or of an expression, or with the content of another buffer.

#include "frontend/tokens.h"
#include "transforms/guided/observed.h"
#include "transforms/rewrite/arguments.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {
namespace {

using namespace clang;

/// A smaller gain is not worth an output that is also an input.
constexpr std::size_t leastGain = 2;
constexpr std::size_t mostTokens = 150;

const Value* valueGivenTo(const Subject& subject, const ParmVarDecl& parameter) {
  const auto given = subject.kernelCase.arguments.find(parameter.getNameAsString());
  return given == subject.kernelCase.arguments.end() ? nullptr : &given->second;
}

/// The parameter that points at the wrong element, in a lone thread of a small kernel.
const ParmVarDecl* outputOf(const Subject& subject) {
  const std::optional<WrongElement>& wrong = subject.observations.wrongElement;
  if (!wrong || subject.kernelCase.launch.threads() > 1 ||
      subject.syntax.tokens().size() > mostTokens)
    return nullptr;
  for (const ParmVarDecl* parameter : subject.syntax.kernel().parameters())
    if (parameter->getName() == wrong->buffer && parameter->getType()->isPointerType() &&
        parameter->getType()->getPointeeType()->isBuiltinType() && !isPinned(subject, *parameter))
      return parameter;
  return nullptr;
}

class OutputUse {
public:
  OutputUse(const Subject& subject, const ParmVarDecl& output)
      : subject_(subject), syntax_(subject.syntax), name_(output.getNameAsString()),
        element_(output.getType()->getPointeeType()), output_(output) {}

  Edits edits() && {
    for (const ParmVarDecl* parameter : syntax_.kernel().parameters())
      if (const Value* value = valueGivenTo(subject_, *parameter);
          value != nullptr && parameter != &output_ && !isPinned(subject_, *parameter))
        replaceParameter(*parameter, *value);
    for (const Expr* expression : syntax_.expressions())
      if (!isa<ParenExpr>(expression) && isInKernel(subject_, *expression) &&
          hasOneValue(subject_, *expression) && isRead(syntax_, *expression) &&
          syntax_.tokensIn(syntax_.rangeOf(*expression)).size() > 1)
        startWith(observedArgument(subject_, *expression),
                  editOf(replaceExpression(syntax_, *expression, firstElement())));
    return std::move(edits_);
  }

private:
  Code firstElement() const { return {{"*" + name_}, Precedence::Unary}; }

  void replaceParameter(const ParmVarDecl& parameter, const Value& value) {
    const QualType type = parameter.getType();
    const bool isBuffer = type->isPointerType();
    if (isBuffer ? !std::holds_alternative<Elements>(value.form) ||
                       !syntax_.ast().hasSameUnqualifiedType(type->getPointeeType(), element_)
                 : !type->isBuiltinType())
      return;
    // The output then holds the variable's last value, in place of what was stored there.
    Edit edit = isBuffer || isOnlyRead(syntax_, parameter) ? Edit{} : withoutStores();
    for (const Expr* use : syntax_.usesOf(parameter)) {
      if (isInAssembly(syntax_, *use) || accessOf(syntax_, *use) == Access::Address)
        return;
      if (covers(edit, syntax_.rangeOf(*use)))
        continue;
      edit.replacements.push_back(
          replaceExpression(syntax_, *use, isBuffer ? Code{{name_}} : firstElement()));
    }
    if (isBuffer)
      offer(value, std::move(edit));
    else
      startWith(value, std::move(edit));
  }

  Edit withoutStores() const {
    Edit edit;
    for (const auto* store : syntax_.all<BinaryOperator>())
      if (const auto* target = dyn_cast<UnaryOperator>(store->getLHS());
          target != nullptr && store->isAssignmentOp() && syntax_.isStatement(*store) &&
          variableNamedBy(*target->getSubExpr()) == &output_)
        edit.replacements.push_back(removeStatement(syntax_, *store));
    return edit;
  }

  void startWith(Value number, Edit edit) {
    const auto* given = std::get_if<Elements>(&valueGivenTo(subject_, output_)->form);
    auto* integer = std::get_if<Integer>(&number.form);
    if (given == nullptr || given->count != 1 || (integer != nullptr) != element_->isIntegerType())
      return;
    if (integer != nullptr)
      *integer = wrappedTo(subject_, element_, *integer);
    offer({Elements{.count = 1, .items = {std::move(number)}}}, std::move(edit));
  }

  /// The parameters that the edit leaves unused go with it.
  void offer(Value content, Edit edit) {
    std::vector<const ParmVarDecl*> unused;
    llvm::copy_if(syntax_.kernel().parameters(), std::back_inserter(unused),
                  [&](const ParmVarDecl* parameter) {
                    return parameter != &output_ && !isPinned(subject_, *parameter) &&
                           llvm::all_of(syntax_.mentionsOf(*parameter),
                                        [&](Range use) { return covers(edit, use); });
                  });
    llvm::append_range(edit.replacements,
                       removeDeclarations(syntax_, {unused.begin(), unused.end()}).replacements);
    for (const ParmVarDecl* parameter : unused)
      dropArgument(subject_, *parameter, edit);
    edit.arguments[name_] = std::move(content);
    if (tokensOf(applyEdit(subject_.kernelCase, edit).source.text).size() + leastGain <=
        syntax_.tokens().size())
      edits_.push_back(std::move(edit));
  }

  const Subject& subject_;
  const Syntax& syntax_;
  const std::string name_;
  const QualType element_;
  const ParmVarDecl& output_;
  Edits edits_;
};

} // namespace

Edits useOutput(const Subject& subject) {
  const ParmVarDecl* output = outputOf(subject);
  return output != nullptr && valueGivenTo(subject, *output) != nullptr
             ? OutputUse(subject, *output).edits()
             : Edits{};
}

} // namespace cureduce::transforms::guided
