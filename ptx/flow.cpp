#include "ptx/flow.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace cureduce::ptx {
namespace {

constexpr RegisterId carryFlag = 0;

/// `v` for `v.x`.
llvm::StringRef withoutSelector(llvm::StringRef word) { return word.split('.').first; }

bool startsWithResult(const Line& line) {
  if (line.operands.empty() || line.operands[0].starts_with('['))
    return false;
  if (line.opcode() == "call")
    return line.operands[0].starts_with('(');
  if (line.opcode() == "bar" || line.opcode() == "barrier")
    return llvm::StringRef(line.name).contains(".red");
  return !llvm::is_contained({"bra", "brx", "nanosleep", "stackrestore"}, line.opcode());
}

bool changesMoreThanResults(const Line& line) {
  return llvm::is_contained({"atom", "call", "bar", "barrier", "mbarrier", "wgmma"}, line.opcode());
}

} // namespace

Flow::Flow(const Item& function) : body_(function.body) {
  readScopes();
  for (const auto [index, line] : llvm::enumerate(body_))
    if (line.isInstruction())
      for (const std::string_view word : wordsIn(line.text))
        useRegister(word, index);
  assignments_.resize(registers_.size());
  for (const auto [index, line] : llvm::enumerate(body_)) {
    steps_.push_back(line.isInstruction() ? stepOf(line, index) : Step{});
    for (const RegisterId result : steps_.back().results)
      assignments_[result].push_back(index);
  }
  findBlocks();
}

void Flow::readScopes() {
  std::optional<std::uint32_t> scope;
  for (const auto [index, line] : llvm::enumerate(body_)) {
    if (line.kind == Statement::Kind::Open) {
      scopes_.push_back({scope});
      scope = scopes_.size() - 1;
    }
    scopeOfLine_.push_back(*scope);
    for (const Declaration& declaration : line.declarations)
      if (declaration.space == StateSpace::Register)
        scopes_[*scope].declared[std::string(declaration.name) + (declaration.series ? "<" : "")] =
            &declaration;
    if (!line.isInstruction() && !line.name.empty())
      scopes_[*scope].labels[line.name] = index;
    if (line.kind == Statement::Kind::Close)
      scope = scopes_[*scope].parent;
  }
}

void Flow::useRegister(std::string_view word, LineId place) {
  const llvm::StringRef name = withoutSelector(word);
  const llvm::StringRef stem = name.rtrim("0123456789");
  for (std::optional scope = scopeOfLine_[place]; scope; scope = scopes_[*scope].parent) {
    Scope& own = scopes_[*scope];
    const Declaration* declaration = own.declared.lookup(name);
    if (std::uint32_t number = 0;
        declaration == nullptr && !name.substr(stem.size()).getAsInteger(10, number))
      if (const Declaration* series = own.declared.lookup(stem.str() + "<");
          series != nullptr && number < series->series)
        declaration = series;
    if (declaration == nullptr)
      continue;
    const bool isScalar = declaration->size == declaration->type.size();
    if (own.used.try_emplace(name, registers_.size()).second)
      registers_.push_back({name, isScalar ? declaration->type : ScalarType{}});
    return;
  }
}

std::optional<RegisterId> Flow::registerNamed(std::string_view word, LineId place) const {
  for (std::optional scope = scopeOfLine_[place]; scope; scope = scopes_[*scope].parent)
    if (const RegisterId found = scopes_[*scope].used.lookup(withoutSelector(word)))
      return found;
  return std::nullopt;
}

std::optional<LineId> Flow::labelNamed(std::string_view word, LineId place) const {
  for (std::optional scope = scopeOfLine_[place]; scope; scope = scopes_[*scope].parent)
    if (const LineId found = scopes_[*scope].labels.lookup(word))
      return found;
  return std::nullopt;
}

Step Flow::stepOf(const Line& instruction, LineId place) const {
  Step step;
  const auto add = [&](std::string_view text, auto& registers) {
    for (const std::string_view word : wordsIn(text))
      if (const std::optional<RegisterId> found = registerNamed(word, place))
        registers.push_back(*found);
      else
        step.symbols.push_back(word);
  };
  const bool hasResult = startsWithResult(instruction);
  const std::string_view opcode = instruction.opcode();
  add(instruction.guard, step.sources);
  for (const auto [index, operand] : llvm::enumerate(instruction.operands)) {
    if (index == 0 && hasResult)
      add(operand, step.results);
    if (index != 0 || !hasResult || opcode == "wgmma")
      add(operand, step.sources);
  }
  if (llvm::is_contained({"addc", "subc", "madc"}, opcode))
    step.sources.push_back(carryFlag);
  if (llvm::StringRef(instruction.name).contains(".cc"))
    step.results.push_back(carryFlag);

  if (opcode == "ret" || opcode == "exit")
    step.targets.push_back(body_.size() - 1);
  if ((opcode == "bra" || opcode == "brx") && !instruction.operands.empty())
    if (const std::optional<LineId> label = labelNamed(instruction.operands.back(), place)) {
      if (opcode == "bra")
        step.targets.push_back(*label);
      for (const std::string_view name : body_[*label].operands)
        step.targets.push_back(labelNamed(name, *label).value_or(*label));
    }
  step.fallsThrough = step.targets.empty() || !instruction.guard.empty();
  step.hasEffect = step.targets.empty() && (!hasResult || changesMoreThanResults(instruction));
  return step;
}

void Flow::findBlocks() {
  for (LineId line = 0; line < body_.size(); ++line) {
    if (line == 0 || line + 1 == body_.size() || body_[line].kind == Statement::Kind::Label ||
        !steps_[line - 1].targets.empty())
      blocks_.push_back({line});
    blocks_.back().end = line + 1;
    blockOfLine_.push_back(blocks_.size() - 1);
  }
  for (std::uint32_t index = 0; index + 1 < blocks_.size(); ++index) {
    Block& block = blocks_[index];
    const Step& last = steps_[block.end - 1];
    for (const LineId target : last.targets)
      block.successors.push_back(blockOf(target));
    if (last.fallsThrough)
      block.successors.push_back(index + 1);
    for (const std::uint32_t successor : block.successors)
      blocks_[successor].predecessors.push_back(index);
  }
}

bool Flow::addAssignmentsIn(LineId begin, LineId end, RegisterId assigned, Lines& found) const {
  const Lines& all = assignments_[assigned];
  for (const auto* at = llvm::lower_bound(all, end); at != all.begin() && at[-1] >= begin; --at) {
    found.push_back(at[-1]);
    if (body_[at[-1]].guard.empty())
      return true;
  }
  return false;
}

Flow::Lines Flow::assignmentsReaching(LineId line, RegisterId assigned) const {
  Lines found;
  const std::uint32_t start = blockOf(line);
  if (addAssignmentsIn(blocks_[start].begin, line, assigned, found))
    return found;
  const auto [known, isNew] = reaching_.try_emplace({start, assigned});
  llvm::SmallDenseSet<std::uint32_t, 16> seen;
  for (llvm::SmallVector<std::uint32_t> open{start}; isNew && !open.empty();) {
    const std::uint32_t block = open.pop_back_val();
    if (block == 0)
      known->second.push_back(atEntry);
    for (const std::uint32_t before : blocks_[block].predecessors)
      if (seen.insert(before).second &&
          !addAssignmentsIn(blocks_[before].begin, blocks_[before].end, assigned, known->second))
        open.push_back(before);
  }
  llvm::append_range(found, known->second);
  return found;
}

std::vector<std::pair<LineId, RegisterId>> Flow::unsetReads() const {
  std::vector<std::pair<LineId, RegisterId>> reads;
  for (const auto [line, step] : llvm::enumerate(steps_))
    for (const RegisterId source : step.sources)
      if (llvm::is_contained(assignmentsReaching(line, source), atEntry))
        reads.emplace_back(line, source);
  return reads;
}

} // namespace cureduce::ptx
