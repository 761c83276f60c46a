// Gets the result of an instruction in a simpler way, so that what it was made from can go.

#include "transforms/ptx/each_instruction.h"

namespace cureduce::transforms::assembly {
namespace {

bool isLoadOfParameter(const ptx::Line& line) {
  return line.name.starts_with("ld.param") && !line.operands[0].starts_with('{');
}

/// Puts `value` where the line's result is read. A read that other assignments reach too keeps the
/// register, which a `mov` then sets.
void addForwarding(const PtxSubject& subject, const PtxFunction& function, LineId line,
                   const std::string& value, Edits& edits) {
  const ptx::RegisterId result = function.flow.stepAt(line).results[0];
  const auto& [name, type] = function.flow.registers()[result];
  Draft draft(subject, function);
  draft.replace(line,
                fmt::format("{}{}mov.{} {}, {};", function[line].guard,
                            function[line].guard.empty() ? "" : " ",
                            type.bits == 1 ? "pred" : fmt::format("b{}", type.bits), name, value));
  const bool isNumber = llvm::isDigit(value.front()) || value.front() == '-';
  for (const LineId reader : function.instructions) {
    const ptx::Step& step = function.flow.stepAt(reader);
    if (reader == line || !llvm::is_contained(step.sources, result) ||
        function.flow.assignmentsReaching(reader, result) != ptx::Flow::Lines{line})
      continue;
    const ptx::Line& own = function[reader];
    // A number can stand neither in a guard nor in an address, and is typed in a float's place.
    if (isNumber && (type.bits == 1 || own.text.find('[') != std::string_view::npos ||
                     own.name.find('f') != std::string_view::npos))
      continue;
    const char* firstSource = step.results.empty() ? own.name.end() : own.operands[0].end();
    draft.replace(reader, renamed(own.text, [&](std::string_view word) {
                    const bool isRead = word.data() >= firstSource || word.data() < own.name.data();
                    return isRead && word == name ? std::optional(value) : std::nullopt;
                  }));
  }
  draft.addTo(edits);
}

bool canStandFor(const PtxFunction& function, ptx::RegisterId other, LineId line) {
  return other != function.flow.stepAt(line).results[0] &&
         function.flow.registers()[other].type.bits == onlyResultOf(function, line)->type.bits;
}

} // namespace

/// From a new parameter, with the value that the culprit had.
Edits passValues(const PtxSubject& subject) {
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId line, Edits& edits) {
    const std::optional<std::uint64_t> value = valueAt(subject, function, line);
    const ptx::Step& step = function.flow.stepAt(line);
    const bool isPlain = isLoadOfParameter(function[line]) &&
                         llvm::any_of(function.item.parameters, [&](const ptx::Parameter& own) {
                           return llvm::is_contained(step.symbols, own.declaration.name) &&
                                  own.declaration.size == own.declaration.type.size();
                         });
    if (!value || isPlain || (step.sources.empty() && step.symbols.empty()))
      return;
    Draft draft(subject, function);
    draft.replace(line, std::string(function[line].guard) + draft.passing(line, *value))
        .addTo(edits);
  });
}

Edits useConstants(const PtxSubject& subject) {
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId line, Edits& edits) {
    const ptx::NamedRegister* result = onlyResultOf(function, line);
    const std::optional<std::uint64_t> value =
        subject.trace.instructions.empty() ? 0 : valueAt(subject, function, line);
    if (result != nullptr && value)
      addForwarding(subject, function, line,
                    std::to_string(result->type.bits == 1
                                       ? std::int64_t(*value)
                                       : llvm::SignExtend64(*value, result->type.bits)),
                    edits);
  });
}

Edits useOperands(const PtxSubject& subject) {
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId line, Edits& edits) {
    if (onlyResultOf(function, line) == nullptr)
      return;
    const auto& sources = function.flow.stepAt(line).sources;
    for (const ptx::RegisterId source : std::set(sources.begin(), sources.end()))
      if (canStandFor(function, source, line))
        addForwarding(subject, function, line, std::string(function.flow.registers()[source].name),
                      edits);
  });
}

/// One of the last few that were set before it.
Edits useOtherRegisters(const PtxSubject& subject) {
  constexpr unsigned mostTried = 3;
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId line, Edits& edits) {
    unsigned tried = 0;
    for (LineId earlier = line;
         onlyResultOf(function, line) != nullptr && tried < mostTried && --earlier > 0;)
      if (const ptx::NamedRegister* other = onlyResultOf(function, earlier);
          other != nullptr &&
          canStandFor(function, function.flow.stepAt(earlier).results[0], line)) {
        addForwarding(subject, function, line, std::string(other->name), edits);
        ++tried;
      }
  });
}

/// To a new buffer of one element, so that the address need not be worked out.
Edits storeDirectly(const PtxSubject& subject) {
  return editEachInstruction(subject, [&](const PtxFunction& function, LineId id, Edits& edits) {
    const ptx::Line& line = function[id];
    const llvm::StringRef name = line.name;
    const std::optional<ptx::ScalarType> type = ptx::scalarTypeNamed(name.rsplit('.').second);
    if (&function != &subject.kernel() || line.opcode() != "st" || !type || name.contains(".v") ||
        !subject.trace.wrongWrites.contains(subject.rangeOf(line.text).begin))
      return;
    Draft draft(subject, function);
    const std::string buffer = draft.addBuffer(
        id,
        fmt::format("{}{}", type->kind == ptx::ScalarType::Kind::Float ? "float" : "int",
                    type->bits),
        1);
    draft.addAtStart(fmt::format(".reg .b64 %{0};\n  ld.param.u64 %{0}, [{0}];", buffer));
    draft.settings().outputs.emplace();
    draft
        .replace(id, fmt::format("{} st.global.{} [%{}], {};", line.guard,
                                 name.rsplit('.').second.str(), buffer, line.operands[1]))
        .addTo(edits);
  });
}

} // namespace cureduce::transforms::assembly
