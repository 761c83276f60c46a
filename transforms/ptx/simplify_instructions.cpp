// Makes one instruction plainer.

#include "transforms/ptx/each_instruction.h"

namespace cureduce::transforms::assembly {
namespace {

/// Those that an instruction can do without.
bool isOptionalModifier(llvm::StringRef modifier) {
  return modifier.starts_with("L1::") ||
         (modifier.starts_with("L2::") && modifier != "L2::cache_hint") ||
         llvm::is_contained({"uni", "nc", "volatile", "weak", "ca", "cg", "cs", "lu", "cv", "wb",
                             "wt", "ftz", "sat", "NaN", "relu", "aligned", "cc"},
                            modifier);
}

std::vector<std::string> itemsIn(llvm::StringRef group) {
  std::vector<std::string> items;
  for (const llvm::StringRef item : llvm::split(group.trim("{} "), ','))
    items.push_back(item.trim().str());
  return items;
}

} // namespace

Edits dropModifiers(const PtxSubject& subject) {
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId line, Edits& edits) {
    for (const llvm::StringRef modifier : llvm::drop_begin(llvm::split(function[line].name, '.')))
      if (isOptionalModifier(modifier))
        edits.emplace_back().remove(subject.rangeOf({modifier.data() - 1, modifier.size() + 1}));
    for (const llvm::StringRef operand : function[line].operands) {
      if (operand.starts_with('{') && !operand.contains(','))
        edits.emplace_back().replace(subject.rangeOf(operand), {itemsIn(operand).front()});
      if (const auto [base, offset] = operand.split('+');
          operand.starts_with('[') && !offset.empty())
        edits.emplace_back().replace(subject.rangeOf(operand), {"[" + base.trim("[ ").str() + "]"});
    }
  });
}

/// A vector load or store becomes that of one element. A load gives its other elements zeros, which
/// go if nothing reads them.
Edits narrowVectors(const PtxSubject& subject) {
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId id, Edits& edits) {
    const ptx::Line& line = function[id];
    const bool loads = line.opcode() == "ld";
    const auto [head, tail] = llvm::StringRef(line.name).rsplit(".v");
    const std::optional<ptx::ScalarType> type = ptx::scalarTypeNamed(tail.split('.').second);
    if ((!loads && line.opcode() != "st") || !type || line.operands.size() < 2)
      return;
    const std::vector<std::string> items = itemsIn(line.operands[loads ? 0 : 1]);
    const llvm::StringRef address = llvm::StringRef(line.operands[loads ? 1 : 0]).trim("[] ");
    for (const auto [index, item] : llvm::enumerate(items)) {
      const std::string place = fmt::format(
          "[{}{}]", address.str(), index == 0 ? "" : fmt::format("+{}", index * type->size()));
      std::string text =
          fmt::format("{} {}.{} {}, {};", line.guard, head.str(), tail.split('.').second.str(),
                      loads ? item : place, loads ? place : item);
      for (const ptx::RegisterId result : function.flow.stepAt(id).results) {
        const auto& [name, own] = function.flow.registers()[result];
        const bool isRead = llvm::any_of(function.instructions, [&](LineId reader) {
          return llvm::is_contained(function.flow.stepAt(reader).sources, result);
        });
        if (name != item && isRead)
          text += fmt::format("\n  {} mov.b{} {}, 0;", line.guard, own.bits, name);
      }
      Draft(subject, function).replace(id, text).addTo(edits);
    }
  });
}

} // namespace cureduce::transforms::assembly
