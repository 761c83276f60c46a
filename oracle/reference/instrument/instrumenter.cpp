#include "oracle/reference/instrument/instrumenter.h"

#include <clang/AST/Mangle.h>
#include <llvm/Analysis/InstructionSimplify.h>

namespace cureduce::checks {
namespace {

constexpr std::string_view faultMarker = "fault";

class FaultReporter : public emulator::Observer {
public:
  explicit FaultReporter(const std::vector<Fault>& faults) : faults_(faults) {}

  bool wantsMarker(std::string_view name) const override { return name == faultMarker; }

  void onMarker(emulator::WarpView& warp, const emulator::Marker& marker) override {
    const Fault& fault = faults_[siteOf(warp, marker)];
    const auto operands = marker.operands.subspan(1);
    const emulator::LaneMask lanes = warp.active() & (fault.lanes ? fault.lanes(operands) : ~0U);
    if (lanes == 0 || (fault.needsAllLanes && lanes != warp.active()))
      return;
    const Location location = fault.location.value_or(warp.location());
    if (warp.hasReported(fault.kind, location) || !seen_.emplace(&fault, location).second)
      return;
    const unsigned lane = std::countr_zero(lanes);
    Finding finding = findingOf(fault, operands, lane);
    finding.location = location;
    finding.message += ", in " + warp.describe(lane);
    if (fault.standing == Standing::Finding)
      warp.report(std::move(finding));
    else if (fault.standing == Standing::BlindSpot)
      warp.reportBlindSpot(std::move(finding));
    else if (llvm::none_of(ifUsed_, [&](const Finding& known) {
               return known.kind == fault.kind && known.location == location;
             }))
      ifUsed_.push_back(std::move(finding));
  }

  void onEnd(emulator::Outcome& outcome) override {
    const auto isUndefined = [](std::uint8_t marks) { return (marks & emulator::Undefined) != 0; };
    if (!ifUsed_.empty() &&
        (isUndefined(outcome.decisionMarks) || llvm::any_of(outcome.marks, [&](const Blob& marks) {
           return isUndefined(marks.anyBits());
         })))
      llvm::append_range(outcome.findings, ifUsed_);
  }

private:
  static Finding findingOf(const Fault& fault, std::span<const emulator::MarkerOperand> operands,
                           unsigned lane) {
    std::vector<std::uint64_t> values;
    for (const emulator::MarkerOperand& operand : operands)
      values.push_back((*operand.values)[lane]);
    const auto* message = std::get_if<std::string>(&fault.wording);
    return {.kind = fault.kind,
            .message = message ? *message : std::get<1>(fault.wording)(values),
            .related = fault.related,
            .cause = fault.cause ? fault.cause(values) : ""};
  }

  const std::vector<Fault>& faults_;
  std::set<std::pair<const Fault*, Location>> seen_;
  std::vector<Finding> ifUsed_;
};

/// Clang's `EmitDeclMetadata` leaves the address of a declaration in the IR, as a number.
const clang::Decl* declarationAt(const llvm::MDOperand& address) {
  return std::bit_cast<const clang::Decl*>(
      llvm::mdconst::extract<llvm::ConstantInt>(address)->getZExtValue());
}

/// Draws on no flag such as `nsw`, as those assume that the code has no fault.
llvm::Value* simplified(llvm::Value* condition) {
  auto* step = llvm::dyn_cast<llvm::Instruction>(condition);
  if (step == nullptr || !llvm::isa<llvm::ICmpInst, llvm::BinaryOperator>(step))
    return condition;
  llvm::SmallVector<llvm::Value*, 2> operands(step->operand_values());
  for (llvm::Value*& operand : operands)
    if (operand->getType()->isIntegerTy(1))
      operand = simplified(operand);
  const llvm::SimplifyQuery query(step->getDataLayout(), nullptr, nullptr, nullptr, nullptr,
                                  /*UseInstrInfo=*/false, /*CanUseUndef=*/false);
  llvm::Value* simple = llvm::simplifyInstructionWithOperands(step, operands, query);
  return simple != nullptr ? simple : condition;
}

using ValueTest = bool (*)(const Value&);

bool anyPart(const Value& value, ValueTest holds) {
  const auto inPart = [&](const Value& part) { return anyPart(part, holds); };
  const auto* fields = std::get_if<Fields>(&value.form);
  const auto* elements = std::get_if<Elements>(&value.form);
  return holds(value) ||
         (fields && std::ranges::any_of(fields->members, inPart, &NamedValue::value)) ||
         (elements && std::ranges::any_of(elements->items, inPart));
}

bool anyValue(const Case& kernelCase, ValueTest holds) {
  const auto inEntry = [&](const auto& entry) { return anyPart(entry.second, holds); };
  return llvm::any_of(kernelCase.arguments, inEntry) || llvm::any_of(kernelCase.globals, inEntry);
}

bool pointsWithin(const Value& value) { return std::holds_alternative<Within>(value.form); }

bool namesType(const Value& value) {
  const auto* elements = std::get_if<Elements>(&value.form);
  return elements && !elements->type.empty();
}

} // namespace

Instrumenter::Instrumenter(const Unit& unit, const Case& kernelCase)
    : unit_(unit), sharesBuffers_(anyValue(kernelCase, pointsWithin)),
      retypesBuffers_(sharesBuffers_ || anyValue(kernelCase, namesType)) {
  for (const llvm::MDNode* entry :
       module().getNamedMetadata("clang.global.decl.ptrs")->operands()) {
    auto* global = llvm::mdconst::dyn_extract_or_null<llvm::GlobalValue>(entry->getOperand(0));
    if (global == nullptr)
      continue;
    const clang::Decl* declaration = declarationAt(entry->getOperand(1));
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration))
      globals_[global] = variable;
    auto* function = llvm::dyn_cast<llvm::Function>(global);
    if (function != nullptr && !function->isDeclaration())
      if (const clang::FunctionDecl* definition = declaration->getAsFunction()->getDefinition())
        addFunction({*function, *definition});
  }
}

void Instrumenter::addFunction(const UserFunction& function) {
  if (isUserCode(function.ir)) {
    functions_.push_back(function);
    findStaticLocals(function.declaration);
  }
  const Location location = declarationOf(function.declaration).location;
  for (const clang::Attr* attribute : function.declaration.attrs())
    if (location.line != 0 && !attribute->isImplicit() &&
        llvm::isa<clang::NoSanitizeAttr, clang::NoDebugAttr,
                  clang::DisableSanitizerInstrumentationAttr>(attribute))
      report(
          entryOf(function.ir),
          {.kind = FindingKind::Assumption,
           .wording = fmt::format("the attribute {} keeps the checks out of `{}`",
                                  attribute->getSpelling(), function.declaration.getNameAsString()),
           .location = location,
           .standing = Standing::BlindSpot});
}

void Instrumenter::findStaticLocals(const clang::FunctionDecl& function) {
  for (const clang::Decl* declaration : function.decls()) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr || !variable->isStaticLocal())
      continue;
    const std::string symbol = clang::ASTNameGenerator(ast()).getName(variable);
    if (const llvm::GlobalVariable* global = module().getNamedGlobal(symbol))
      globals_[global] = variable;
  }
}

UserFunction Instrumenter::kernel() const {
  return {*module().getFunction(unit_.signature().symbol), unit_.kernel()};
}

const clang::VarDecl* Instrumenter::variableIn(const llvm::Value& storage) const {
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&storage)) {
    const llvm::MDNode* node = local->getMetadata("clang.decl.ptr");
    return node == nullptr ? nullptr
                           : llvm::dyn_cast<clang::VarDecl>(declarationAt(node->getOperand(0)));
  }
  const auto global = globals_.find(&storage);
  return global == globals_.end() ? nullptr : global->second;
}

const clang::ParmVarDecl* Instrumenter::parameterIn(const llvm::Argument& argument) const {
  const auto function = llvm::find_if(
      functions_, [&](const UserFunction& each) { return &each.ir == argument.getParent(); });
  if (function == functions_.end())
    return nullptr;
  // From the end, as `this` and the place of a result come first.
  const std::size_t fromEnd = function->ir.arg_size() - argument.getArgNo();
  const auto parameters = function->declaration.parameters();
  return fromEnd <= parameters.size() ? parameters[parameters.size() - fromEnd] : nullptr;
}

Related Instrumenter::declarationOf(const clang::NamedDecl& declaration) const {
  return {locationOf(ast(), declaration.getLocation()),
          fmt::format("`{}` is declared here", declaration.getNameAsString())};
}

void Instrumenter::report(llvm::Instruction& place, Fault fault) {
  reportUnless(place, llvm::ConstantInt::getFalse(place.getContext()), std::move(fault));
}

void Instrumenter::reportUnless(llvm::Instruction& place, llvm::Value* holds, Fault fault) {
  llvm::IRBuilder<> builder(&place);
  if (simplified(holds) == builder.getTrue())
    return;
  MarkerCall marker{.name = faultMarker,
                    .operands = {builder.getInt32(faults_.size())},
                    .unless = llvm::isa<llvm::ConstantData>(holds) ? nullptr : holds};
  llvm::append_range(marker.operands, std::exchange(fault.operands, {}));
  emitMarker(builder, marker);
  faults_.push_back(std::move(fault));
}

Instrumentation Instrumenter::finish() && {
  observe<FaultReporter>(std::move(faults_));
  return std::move(added_);
}

bool anyEvaluated(const Instrumenter& instrumenter, llvm::function_ref<bool(Path)> holds) {
  bool found = false;
  for (const UserFunction& function : instrumenter.functions())
    forEachEvaluated(function.declaration, [&](Path path) { found = found || holds(path); });
  return found;
}

void reportIn(emulator::WarpView& warp, unsigned lane, Finding finding) {
  finding.message += ", in " + warp.describe(lane);
  warp.report(std::move(finding));
}

} // namespace cureduce::checks
