// Removes instructions, and what nothing names.

#include "transforms/ptx/each_instruction.h"

namespace cureduce::transforms::assembly {
namespace {

using ptx::Item;
using LineKind = ptx::Statement::Kind;

/// The names that the kernel's instructions lead to, through functions and initialisers.
llvm::StringSet<> namesInUse(const PtxSubject& subject) {
  llvm::StringSet<> used{subject.kernel().item.name};
  for (std::size_t known = 0; std::exchange(known, used.size()) != used.size();) {
    for (const PtxFunction& function : subject.functions)
      if (used.contains(function.item.name))
        for (const ptx::Line& line : function.item.body)
          for (const std::string_view operand : line.operands)
            used.insert_range(ptx::wordsIn(operand));
    for (const Item& item : subject.items)
      if (item.kind == Item::Kind::Other || item.kind == Item::Kind::Section ||
          llvm::any_of(item.variables, [&](const auto& own) { return used.contains(own.name); }))
        used.insert_range(ptx::wordsIn(item.text));
  }
  return used;
}

bool isInUse(const ptx::Declaration& declaration, const PtxFunction& function,
             const llvm::StringSet<>& used) {
  if (declaration.space != ptx::StateSpace::Register)
    return used.contains(declaration.name);
  return llvm::any_of(function.flow.registers(), [&](const ptx::NamedRegister& named) {
    const llvm::StringRef name = named.name;
    return llvm::StringRef(declaration.name) ==
           (declaration.series ? name.rtrim("0123456789") : name);
  });
}

void addUnusedLines(const PtxSubject& subject, const PtxFunction& function,
                    const llvm::StringSet<>& used, Edit& edit) {
  // The opening brace of each scope around the line, and whether the scope has anything of its own.
  std::vector<std::pair<const ptx::Line*, bool>> scopes;
  for (const ptx::Line& line : function.item.body) {
    const bool declares =
        !line.isInstruction() && (!line.name.empty() || !line.declarations.empty());
    if (line.kind == LineKind::Open) {
      scopes.emplace_back(&line, scopes.empty());
    } else if (line.kind == LineKind::Close) {
      if (const auto [open, isNeeded] = scopes.back(); !isNeeded)
        edit.remove(subject.rangeOf(open->text)).remove(subject.rangeOf(line.text));
      scopes.pop_back();
    } else if (declares && !used.contains(line.name) &&
               llvm::none_of(line.declarations,
                             [&](const auto& own) { return isInUse(own, function, used); })) {
      edit.remove(subject.rangeOf(line.text));
    } else {
      scopes.back().second |= declares;
    }
  }
}

} // namespace

Edits dropDebugData(const PtxSubject& subject) {
  Edit edit;
  for (const Item& item : subject.items) {
    if (item.kind == Item::Kind::File || item.kind == Item::Kind::Section)
      edit.remove(subject.rangeOf(item.text));
    if (item.kind == Item::Kind::Header && item.text.ends_with("debug"))
      edit.remove(subject.rangeOf(item.text.substr(item.text.rfind(','))));
    for (const ptx::Line& line : item.body)
      if (!line.positions.empty())
        edit.remove(subject.rangeOf(line.text));
  }
  return edit.replacements.empty() ? Edits{} : Edits{edit};
}

Edits removeDead(const PtxSubject& subject) {
  Edits edits;
  for (const PtxFunction& function : subject.functions)
    Draft(subject, function).addTo(edits);
  return edits;
}

/// Labels and declarations go in one edit, as ptxas hardly ever minds.
Edits removeUnused(const PtxSubject& subject) {
  const llvm::StringSet<> used = namesInUse(subject);
  Edits edits(1);
  for (const Item& item : subject.items) {
    const bool isNamed =
        used.contains(item.name) ||
        llvm::any_of(item.variables, [&](const auto& own) { return used.contains(own.name); });
    if (!isNamed && (!item.name.empty() || !item.variables.empty()))
      edits.emplace_back().remove(subject.rangeOf(item.text));
  }
  for (const PtxFunction& function : subject.functions)
    if (used.contains(function.item.name))
      addUnusedLines(subject, function, used, edits.front());
  std::erase(edits, Edit{});
  return edits;
}

/// Stores, calls, barriers and exits; also directives, and an assignment that is one of several.
Edits removeEffects(const PtxSubject& subject) {
  Edits edits =
      editEachInstruction(subject, [&](const PtxFunction& function, LineId line, Edits& own) {
        const ptx::Step& step = function.flow.stepAt(line);
        if (step.hasEffect || (!step.fallsThrough && line != function.instructions.back()) ||
            (step.results.size() == 1 && function.flow.assignmentsOf(step.results[0]).size() > 1))
          Draft(subject, function).remove(line).addTo(own);
      });
  for (const PtxFunction& function : subject.functions) {
    for (const std::string_view tuning : function.item.tunings)
      edits.emplace_back().remove(subject.rangeOf(tuning));
    for (const ptx::Line& line : function.item.body)
      if (line.text.starts_with(".pragma"))
        edits.emplace_back().remove(subject.rangeOf(line.text));
  }
  return edits;
}

/// Leaves what has become useless, which a crash of ptxas or a script may need.
Edits removeAlone(const PtxSubject& subject) {
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId line, Edits& edits) {
    const auto isRead = [&](ptx::RegisterId result) {
      return llvm::any_of(function.instructions, [&](LineId reader) {
        return llvm::is_contained(function.flow.stepAt(reader).sources, result);
      });
    };
    if (line != function.instructions.back() &&
        llvm::none_of(function.flow.stepAt(line).results, isRead))
      edits.emplace_back().remove(subject.rangeOf(function[line].text));
  });
}

/// The way that the threads took comes first.
Edits fixBranches(const PtxSubject& subject) {
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId line, Edits& edits) {
    const ptx::Step& step = function.flow.stepAt(line);
    const TracedInstruction* traced = subject.traceOf(function[line]);
    const bool loops = step.targets.size() == 1 && step.targets[0] < line;
    for (const bool holds : {false, true}) {
      const bool wasSeen = traced == nullptr || traced->ran != (holds ? 0 : traced->reached);
      if (!function[line].guard.empty() && (!loops || !holds) && wasSeen)
        Draft(subject, function).fixGuard(line, holds).addTo(edits);
    }
    if (function[line].opcode() == "brx")
      for (const LineId target : std::set(step.targets.begin(), step.targets.end()))
        Draft(subject, function)
            .replace(line, fmt::format("{} bra {};", function[line].guard, function[target].name))
            .addTo(edits);
  });
}

/// Gives each register that some path leaves unset the first value 0.
Edits setRegisters(const PtxSubject& subject) {
  Edit edit;
  for (const PtxFunction& function : subject.functions) {
    std::set<ptx::RegisterId> unset;
    for (const auto& [line, source] : function.flow.unsetReads()) {
      const auto& [name, type] = function.flow.registers()[source];
      if (type.bits == 0 || !unset.insert(source).second)
        continue;
      const LineId first = *llvm::find_if(function.instructions, [&](LineId each) {
        return function.flow.registerNamed(name, each) == source;
      });
      // A label before the first instruction may start a loop.
      LineId place = first;
      while (function[place - 1].kind == LineKind::Label)
        --place;
      edit.insert(subject.rangeOf(function[place].text).begin,
                  {fmt::format("mov.{} {}, 0;\n  ",
                               type.bits == 1 ? "pred" : fmt::format("b{}", type.bits), name)});
    }
  }
  return edit.replacements.empty() ? Edits{} : Edits{edit};
}

} // namespace cureduce::transforms::assembly
