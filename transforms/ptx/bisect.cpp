// Cuts the kernel at some point, and keeps one side. Before the point, the values that cross it are
// stored: if any is wrong by then, the fault lies on that side. After it, they are passed in.

#include "transforms/ptx/draft.h"

namespace cureduce::transforms::assembly {
namespace {

/// Below this, each value is worth a cut of its own.
constexpr std::size_t fewInstructions = 40;
constexpr unsigned slotBytes = 8;

/// Whether it is worked out from other values, and not only fetched.
bool isWorkedOut(const PtxFunction& kernel, LineId line) {
  return !kernel.flow.stepAt(line).sources.empty();
}

/// The assignments of plain numbers before `point` that are read from there on.
std::set<LineId> crossing(const PtxSubject& subject, LineId point) {
  const PtxFunction& kernel = subject.kernel();
  std::set<LineId> lines;
  for (const LineId line : kernel.instructions)
    for (const ptx::RegisterId source : kernel.flow.stepAt(line).sources)
      for (const LineId assignment :
           line >= point ? kernel.flow.assignmentsReaching(line, source) : ptx::Flow::Lines())
        if (assignment < point && isWorkedOut(kernel, assignment) &&
            valueAt(subject, kernel, assignment))
          lines.insert(assignment);
  return lines;
}

std::string elementTypeFor(const ptx::NamedRegister& stored) {
  return fmt::format("{}{}", stored.type.kind == ptx::ScalarType::Kind::Float ? "float" : "int",
                     std::max<unsigned>(stored.type.bits, 8));
}

/// Each thread has a slot for each value.
void addStoring(const PtxSubject& subject, const std::set<LineId>& lines, Edits& edits) {
  const PtxFunction& kernel = subject.kernel();
  const Dim3& block = subject.kernelCase.launch.block;
  if (lines.empty() || subject.kernelCase.launch.threads() != block.x)
    return;
  Draft draft(subject, kernel);
  const bool isOneValue = lines.size() == 1 && block.x == 1;
  const std::string buffer = draft.addBuffer(
      *lines.begin(), isOneValue ? elementTypeFor(*onlyResultOf(kernel, *lines.begin())) : "uint64",
      lines.size() * block.x);
  draft.addAtStart(fmt::format(".reg .b64 %{0};\n  ld.param.u64 %{0}, [{0}];", buffer));
  if (block.x != 1)
    draft.addAtStart(fmt::format(".reg .b32 %{0}t;\n  mov.u32 %{0}t, %tid.x;\n"
                                 "  mad.wide.u32 %{0}, %{0}t, {1}, %{0};",
                                 buffer, slotBytes));
  for (const auto [index, line] : llvm::enumerate(lines)) {
    const auto& [name, type] = *onlyResultOf(kernel, line);
    const std::string address = fmt::format(
        "[%{}{}]", buffer, index == 0 ? "" : fmt::format("+{}", index * block.x * slotBytes));
    draft.storeAfter(line, type.bits == 1
                               ? fmt::format("@{} st.global.b8 {}, 1;", name, address)
                               : fmt::format("{} st.global.b{} {}, {};", kernel[line].guard,
                                             type.bits, address, name));
  }
  draft.settings().outputs.emplace();
  draft.keepOnly({}).addTo(edits);
}

LineId pointAt(const PtxFunction& kernel, double share) {
  return kernel.instructions[static_cast<std::size_t>(share * kernel.instructions.size())];
}

} // namespace

Edits storeEarlier(const PtxSubject& subject) {
  const PtxFunction& kernel = subject.kernel();
  Edits edits;
  if (!subject.observations.wrongElement || kernel.instructions.empty())
    return edits;
  if (kernel.instructions.size() > fewInstructions) {
    for (const double share : {0.125, 0.25, 0.5, 0.75, 0.9})
      addStoring(subject, crossing(subject, pointAt(kernel, share)), edits);
    return edits;
  }
  for (const LineId line : kernel.instructions)
    if (isWorkedOut(kernel, line) && kernel[line].opcode() != "ld" &&
        valueAt(subject, kernel, line))
      addStoring(subject, {line}, edits);
  return edits;
}

Edits passInputs(const PtxSubject& subject) {
  const PtxFunction& kernel = subject.kernel();
  Edits edits;
  if (kernel.instructions.size() <= fewInstructions / 2)
    return edits;
  const auto size = static_cast<double>(kernel.instructions.size());
  for (const double left : {12.0, size / 8, size / 4, size / 2, size * 3 / 4}) {
    if (left < 12)
      continue;
    const LineId point = pointAt(kernel, 1 - left / size);
    Draft draft(subject, kernel);
    for (const LineId line : crossing(subject, point))
      draft.replace(line, std::string(kernel[line].guard) +
                              draft.passing(line, *valueAt(subject, kernel, line)));
    // The branches before the point go too, so that what decides them can.
    for (const LineId line : kernel.instructions)
      if (const TracedInstruction* traced = subject.traceOf(kernel[line]);
          line < point && traced != nullptr && !kernel[line].guard.empty() &&
          kernel.flow.stepAt(line).targets.size() == 1)
        draft.fixGuard(line, traced->ran != 0 && kernel.flow.stepAt(line).targets[0] > line &&
                                 traced->ran == traced->reached);
    draft.keepOnlyWrongWrites().addTo(edits);
  }
  return edits;
}

} // namespace cureduce::transforms::assembly
