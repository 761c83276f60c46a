#include "oracle/emulator/code/emitter.h"

#include "oracle/emulator/code/addresses.h"
#include "oracle/emulator/code/passes.h"

#include <fmt/format.h>

namespace cureduce::emulator {
namespace {

using Shape = ptx::Operand::Shape;
using TermKind = ptx::Term::Kind;

constexpr std::size_t maxTerms = 200;

bool isVideo(llvm::StringRef spelling) {
  return spelling.starts_with("v") && !spelling.starts_with("vote");
}

/// A register's name, and the selector of a video instruction that follows it.
std::pair<llvm::StringRef, llvm::StringRef> splitSelector(const ptx::Term& term) {
  return llvm::StringRef(term.name).split('.');
}

bool needsWholeWarp(const Form& form) {
  return form.operation.warpWide || form.product != nullptr ||
         llvm::is_contained({Opcode::CommitProducts, Opcode::AwaitProducts}, form.opcode) ||
         (form.opcode >= Opcode::LoadMatrix && form.opcode <= Opcode::StoreFragment);
}

bool isText(const ptx::Term& term) { return term.kind == TermKind::Text; }

bool isWide(const ptx::Statement& statement) { return statement.name.ends_with(".b128"); }

/// A text is no value, but the label of a marker.
unsigned countValues(const ptx::Statement& statement, const ptx::Operand& operand) {
  return isWide(statement) && operand.shape == Shape::Single
             ? 2
             : llvm::count_if(operand.terms, std::not_fn(isText));
}

/// Only a marker takes a text, as an operand by itself that is not its result.
bool hasStrayText(const ptx::Statement& statement, const Form& form) {
  for (const auto [index, operand] : llvm::enumerate(statement.operands))
    if (llvm::any_of(operand.terms, isText) &&
        (!form.spelling.starts_with("cureduce.") || operand.shape != Shape::Single ||
         (index == 0 && form.hasResult)))
      return true;
  return false;
}

/// With the selectors of a video instruction, as `findOperation` takes them.
std::string videoSpellingOf(const ptx::Statement& statement) {
  std::vector<llvm::StringRef> selectors;
  for (const ptx::Operand& operand : statement.operands)
    for (const ptx::Term& term : operand.terms)
      selectors.push_back(splitSelector(term).second);
  return statement.name.str().str() + ' ' + llvm::join(selectors, ",");
}

const ptx::Term& onlyTerm(const ptx::Operand& operand) {
  if (operand.terms.size() != 1)
    throw ptx::Unreadable("an operand with several parts, where one is expected");
  return operand.terms.front();
}

} // namespace

void Emitter::emit(Instruction instruction) {
  instruction.site = site_;
  if (endsBlock(instruction.opcode) || instruction.opcode == Opcode::Label)
    instruction.steps = std::exchange(uncountedSteps_, 0);
  draft_.function.code.push_back(std::move(instruction));
}

void Emitter::emitLabel(std::uint32_t label) { emit({.opcode = Opcode::Label, .target = label}); }

void Emitter::emitUnsupported(std::string what) {
  emit({.opcode = Opcode::Unsupported, .detail = textOf(std::move(what))});
}

void Emitter::addBranchTargets(const ptx::Statement& statement) {
  std::vector<std::uint32_t>& table = tables_[statement.name] = {};
  for (const ptx::Operand& operand : statement.operands)
    table.push_back(scopes_.referToLabel(onlyTerm(operand).name));
}

void Emitter::emitInstruction(const ptx::Statement& statement) {
  const Form& form = formFor(statement);
  uncountedSteps_ += computes(form.opcode) ? stepsOf(form.operation.modifiers) : 1;
  if (!statement.guard || form.opcode == Opcode::Notify) {
    emitUnguarded(statement, form);
    return;
  }
  const auto [predicate, inverted] = guardOf(*statement.guard);
  Instruction branch{.opcode = Opcode::Branch, .slots = {predicate}};
  const bool jumps = form.opcode == Opcode::Jump;
  const std::uint32_t guarded =
      jumps ? scopes_.referToLabel(onlyTerm(statement.operands[0]).name) : draft_.newLabel();
  const std::uint32_t after = draft_.newLabel();
  branch.target = inverted ? after : guarded;
  branch.otherwise = inverted ? guarded : after;
  emit(std::move(branch));
  if (!jumps) {
    emitLabel(guarded);
    emitUnguarded(statement, form);
  }
  emitLabel(after);
}

const Form& Emitter::formFor(const ptx::Statement& statement) {
  static const Form unknown;
  std::size_t terms = 0;
  for (const ptx::Operand& operand : statement.operands)
    terms += countValues(statement, operand);
  if (statement.unreadable || terms > maxTerms)
    return unknown;
  const unsigned first =
      statement.operands.empty() ? 0 : countValues(statement, statement.operands[0]);
  const Form& form = isVideo(statement.name)
                         ? linker_.form(videoSpellingOf(statement), first, terms - first)
                         : linker_.form(statement.name, first, terms - first);
  const bool hasOddPolicy = form.takesPolicy && statement.operands.back().terms.size() != 1;
  return hasOddPolicy || hasStrayText(statement, form) ? unknown : form;
}

void Emitter::emitUnguarded(const ptx::Statement& statement, const Form& form) try {
  if (statement.name == "mov.b128" && statement.operands.size() == 2)
    return emitWideMove(statement);
  switch (form.opcode) {
  case Opcode::Unsupported:
    throw ptx::Unreadable(
        fmt::format("the instruction `{}`", std::string_view(statement.name.str())));
  case Opcode::Nothing:
    return;
  case Opcode::BeginAsm:
    return beginAsm(statement);
  case Opcode::EndAsm:
    inAsm_ = false;
    return;
  case Opcode::Call:
    return emitCall(statement);
  case Opcode::Jump:
    return emit({.opcode = Opcode::Jump,
                 .target = scopes_.referToLabel(onlyTerm(statement.operands[0]).name)});
  case Opcode::BranchIndexed:
    return emitIndexedBranch(statement);
  default:
    return emitPlain(statement, form);
  }
} catch (const ptx::Unreadable& error) {
  emitUnsupported(error.what());
}

void Emitter::emitPlain(const ptx::Statement& statement, const Form& form) {
  if (needsWholeWarp(form))
    emit({.opcode = Opcode::Converge, .form = &form, .slots = {linker_.slotOf({0xffffffff})}});
  Instruction instruction{.opcode = form.opcode, .form = &form};
  llvm::ArrayRef<ptx::Operand> operands = statement.operands;
  if (form.hasResult && isWide(statement))
    llvm::append_range(instruction.slots, halvesOf(operands.consume_front(), true));
  else if (form.hasResult)
    for (const ptx::Term& term : operands.consume_front().terms)
      instruction.slots.push_back(resultOf(term));
  if (form.operation.writesCarry)
    instruction.slots.push_back(carry());
  instruction.resultCount = instruction.slots.size();
  // The sums are operands too, which may be unset where the product replaces them.
  if (form.opcode == Opcode::GroupProduct)
    llvm::append_range(instruction.slots, llvm::to_vector(instruction.slots));
  for (const ptx::Operand& operand : operands.drop_back(form.takesPolicy))
    if (isWide(statement) && operand.shape != Shape::Address)
      llvm::append_range(instruction.slots, halvesOf(operand, false));
    else
      addOperand(instruction, operand);
  if (form.operation.readsCarry) {
    expectSet(carry(), "CC.CF");
    instruction.slots.push_back(carry());
  }
  if (form.opcode == Opcode::Notify && statement.guard) {
    const auto [predicate, inverted] = guardOf(*statement.guard);
    instruction.slots.push_back(predicate);
    instruction.invertsPredicate = inverted;
    instruction.endsWithPredicate = true;
  } else if (form.opcode == Opcode::CopyAsync && !isConstant(instruction.slots.back())) {
    instruction.endsWithPredicate = draft_.registerBits[instruction.slots.back()] == 1;
  }
  const llvm::SmallVector<Slot, 4> results(instruction.results());
  emit(std::move(instruction));
  extendSigns(results, form);
}

std::array<Slot, 2> Emitter::halvesOf(const ptx::Operand& operand, bool areResults) {
  const auto slotOf = [&](const ptx::Term& term) {
    return areResults ? resultOf(term) : valueOf(term, {});
  };
  if (operand.terms.size() == 2)
    return {slotOf(operand.terms[0]), slotOf(operand.terms[1])};
  const std::optional<Slot> upper = scopes_.upperHalfOf(onlyTerm(operand).name);
  if (!upper)
    throw ptx::Unreadable("an operand of 128 bits that is no such register");
  return {slotOf(operand.terms[0]), *upper};
}

void Emitter::emitWideMove(const ptx::Statement& statement) {
  for (const auto [result, value] :
       llvm::zip(halvesOf(statement.operands[0], true), halvesOf(statement.operands[1], false)))
    emitComputation("mov.b64", {value}, result);
}

void Emitter::beginAsm(const ptx::Statement& statement) {
  for (const ptx::Operand& output : statement.operands)
    emit(unsetting(resultOf(onlyTerm(output)), false, linker_));
  inAsm_ = true;
}

void Emitter::emitIndexedBranch(const ptx::Statement& statement) {
  const auto table = tables_.find(onlyTerm(statement.operands.back()).name);
  if (table == tables_.end())
    throw ptx::Unreadable("`brx.idx` with no list of targets before it");
  draft_.function.tables.push_back(table->second);
  emit({.opcode = Opcode::BranchIndexed,
        .detail = static_cast<std::uint32_t>(draft_.function.tables.size() - 1),
        .slots = {valueOf(onlyTerm(statement.operands[0]), {32})}});
}

void Emitter::emitCall(const ptx::Statement& statement) {
  llvm::ArrayRef<ptx::Operand> operands = statement.operands;
  Call call;
  if (!operands.empty() && operands.front().shape == Shape::List)
    call.result = parameterOf(onlyTerm(operands.consume_front()));
  if (operands.empty())
    throw ptx::Unreadable("a call of nothing");
  const Slot callee = valueOf(onlyTerm(operands.consume_front()), {});
  if (!operands.empty() && operands.front().shape == Shape::List)
    for (const ptx::Term& argument : operands.front().terms)
      call.arguments.push_back(parameterOf(argument));
  emit({.opcode = Opcode::Call,
        .detail = static_cast<std::uint32_t>(draft_.function.calls.size()),
        .slots = {callee}});
  draft_.function.calls.push_back(std::move(call));
}

Slot Emitter::emitComputation(llvm::StringRef spelling, std::initializer_list<Slot> operands,
                              std::optional<Slot> result) {
  const Form& form = linker_.form(spelling, 1, operands.size());
  const Slot slot = result ? *result : draft_.newRegister(form.type.bits);
  Instruction instruction{.opcode = form.opcode, .resultCount = 1, .form = &form, .slots = {slot}};
  instruction.slots.append(operands);
  emit(std::move(instruction));
  return slot;
}

void Emitter::extendSigns(llvm::ArrayRef<Slot> results, const Form& form) {
  const bool widens = form.opcode == Opcode::Load || form.spelling.starts_with("cvt.");
  if (!widens || form.type.kind != ptx::ScalarType::Kind::Signed ||
      form.spelling.starts_with("cvt.pack"))
    return;
  for (const Slot result : results)
    if (const unsigned bits = draft_.registerBits[result]; bits > form.type.bits)
      emitComputation(fmt::format("cvt.s{}.s{}", bits, form.type.bits), {result}, result);
}

Emitter::Width Emitter::widthOf(const Form& form, std::size_t operand) {
  if (computes(form.opcode)) {
    const char letter = form.operation.operands[operand];
    return {bitsOfLetter(letter), letter == 'f' || letter == 'd'};
  }
  if (form.opcode == Opcode::Store || form.opcode == Opcode::Atomic)
    return {form.type.bits, form.type.floating()};
  return {form.type.bits == 0 || form.type.bits == 64 ? 64U : 32U};
}

void Emitter::addOperand(Instruction& instruction, const ptx::Operand& operand) {
  const Form& form = *instruction.form;
  // Coordinates may follow the address of a tensor map, or a handle.
  if (operand.shape == Shape::Address && operand.terms.size() > 1 &&
      form.opcode > Opcode::WideAtomic) {
    for (const ptx::Term& term : operand.terms)
      instruction.slots.push_back(valueOf(term, {&term == operand.terms.begin() ? 64U : 32U}));
    return;
  }
  if (operand.shape == Shape::Address && !computes(form.opcode)) {
    ptx::Term base = onlyTerm(operand);
    if (base.kind == TermKind::Name && instruction.operands().empty())
      instruction.offset = std::exchange(base.value, 0);
    const Slot slot = valueOf(base, {});
    if (isConstant(slot) && form.space == Space::Generic &&
        linker_.isShared(linker_.constantAt(slot)))
      instruction.offset += sharedBase;
    instruction.slots.push_back(slot);
    return;
  }
  for (const ptx::Term& term : operand.terms) {
    if (isText(term))
      instruction.detail = textOf(std::string(term.name));
    else
      instruction.slots.push_back(valueOf(term, widthOf(form, instruction.operands().size())));
  }
}

Emitter::Guard Emitter::guardOf(ptx::Term term) {
  const bool inverted = std::exchange(term.inverted, false);
  return {valueOf(term, {1}), inverted};
}

Slot Emitter::resultOf(const ptx::Term& term) {
  if (term.name == "_")
    return draft_.newRegister(0);
  const std::optional<Scopes::Meaning> meaning = scopes_.find(splitSelector(term).first);
  if (!meaning || !std::holds_alternative<Slot>(*meaning))
    throw ptx::Unreadable(fmt::format("the register `{}`", term.name));
  return std::get<Slot>(*meaning);
}

Slot Emitter::valueOf(const ptx::Term& term, Width width) {
  if (term.kind != TermKind::Name)
    return linker_.slotOf({term.as(width.bits, width.floating)});
  if (term.negated)
    throw ptx::Unreadable(fmt::format("the negated operand `-{}`", term.name));
  const Slot slot = valueOfName(term, width);
  return term.inverted ? emitComputation("not.pred", {slot}) : slot;
}

Slot Emitter::valueOfName(const ptx::Term& term, Width width) {
  std::optional<Scopes::Meaning> meaning = scopes_.find(splitSelector(term).first);
  if (!meaning) {
    if (const std::optional<SpecialRegister> special = specialRegisterNamed(term.name))
      return valueOfSpecial(*special, width);
    meaning = linker_.symbol(term.name);
  }
  if (!meaning)
    throw ptx::Unreadable(fmt::format("`{}`", term.name));
  if (const Slot* slot = std::get_if<Slot>(&*meaning)) {
    expectSet(*slot, term.name);
    return term.value == 0 ? *slot
                           : emitComputation("add.s64", {*slot, linker_.slotOf({term.value})});
  }
  Constant* address = std::get_if<Constant>(&*meaning);
  if (width.bits < 64 && (address == nullptr || !linker_.isShared(*address)))
    throw ptx::Unreadable(fmt::format("a 32-bit address of `{}`", term.name));
  if (address != nullptr) {
    address->value += term.value;
    return linker_.slotOf(*address);
  }
  const Slot slot = draft_.newRegister(64);
  emit({.opcode = Opcode::FrameAddress,
        .resultCount = 1,
        .offset = static_cast<std::int64_t>(std::get<FrameRange>(*meaning).offset + term.value),
        .slots = {slot}});
  return slot;
}

Slot Emitter::valueOfSpecial(SpecialRegister special, Width width) {
  const Slot slot = draft_.newRegister(64);
  emit({.opcode = Opcode::Special,
        .resultCount = 1,
        .detail = static_cast<std::uint32_t>(special),
        .slots = {slot}});
  return width.bits > 1 && width.bits < 32 ? emitComputation("cvt.u16.u32", {slot}) : slot;
}

void Emitter::expectSet(Slot slot, std::string_view name) {
  if (inAsm_)
    emit({.opcode = Opcode::ExpectSet,
          .detail = textOf(std::string(name)),
          .offset = draft_.registerBits[slot],
          .slots = {slot}});
}

Slot Emitter::carry() {
  std::optional<Slot>& flag = inAsm_ ? asmCarry_ : carry_;
  if (!flag)
    flag = draft_.newRegister(1);
  return *flag;
}

FrameRange Emitter::parameterOf(const ptx::Term& term) {
  const std::optional<Scopes::Meaning> meaning = scopes_.find(term.name);
  if (!meaning || !std::holds_alternative<FrameRange>(*meaning))
    throw ptx::Unreadable("a call that passes a value other than in a `.param` variable");
  return std::get<FrameRange>(*meaning);
}

std::uint32_t Emitter::textOf(std::string text) {
  draft_.function.texts.push_back(std::move(text));
  return draft_.function.texts.size() - 1;
}

} // namespace cureduce::emulator
