// Launches only the thread that goes wrong, or its block, and keeps only what the wrong element
// needs.

#include "transforms/ptx/draft.h"
#include "transforms/rewrite/buffers.h"

namespace cureduce::transforms::assembly {
namespace {

/// What the smaller launch would change for the culprit, by the names of the special registers.
llvm::StringMap<std::uint32_t> indicesOf(const PtxSubject& subject, Team team) {
  const Launch& launch = subject.kernelCase.launch;
  const auto& [block, thread] = *subject.observations.culprit;
  llvm::StringMap<std::uint32_t> indices;
  const auto add = [&](std::string_view name, Dim3 before, std::uint32_t after) {
    for (const auto& [axis, value] : {std::pair('x', before.x), {'y', before.y}, {'z', before.z}})
      if (value != after)
        indices[fmt::format("%{}.{}", name, axis)] = value;
  };
  add("ctaid", block, 0);
  add("nctaid", launch.grid, 1);
  if (team == Team::Thread) {
    add("tid", thread, 0);
    add("ntid", launch.block, 1);
    indices["%laneid"] = (thread.x + launch.block.x * (thread.y + launch.block.y * thread.z)) % 32;
  }
  return indices;
}

/// The old indices come as arguments where they can, as ptxas cannot fold those.
Draft cutTo(const PtxSubject& subject, Team team) {
  const PtxFunction& kernel = subject.kernel();
  const llvm::StringMap<std::uint32_t> indices = indicesOf(subject, team);
  Draft draft(subject, kernel);
  Edit& edit = draft.settings();
  edit.launch = subject.kernelCase.launch;
  edit.launch->grid = {};
  if (team == Team::Thread)
    edit.launch->block = {};
  for (const std::string_view tuning : kernel.item.tunings)
    if (team == Team::Thread && tuning.starts_with(".reqntid"))
      edit.replace(subject.rangeOf(tuning.substr(0, 4)), {".max"});
  const Buffers buffers(subject);
  for (const auto& [buffer, accessed] : subject.observations.accessed)
    buffers.keep(buffer, {0, accessed.end}, edit);

  const auto literal = [&](std::string_view word) {
    return indices.contains(word) ? std::optional(std::to_string(indices.at(word))) : std::nullopt;
  };
  for (const LineId id : kernel.instructions) {
    const ptx::Line& line = kernel[id];
    if (line.opcode() == "mov" && indices.contains(line.operands.back()) &&
        onlyResultOf(kernel, id) != nullptr)
      draft.replace(id,
                    std::string(line.guard) + draft.passing(id, indices.at(line.operands.back())));
    else if (std::string text = renamed(line.text, literal); text != line.text)
      draft.replace(id, std::move(text));
  }
  return draft;
}

/// Whether it gets its results from other threads, or from what they or a copy have stored.
bool needsOthers(const ptx::Line& line) {
  return isProduct(line) ||
         llvm::is_contained({"ldmatrix", "movmatrix", "shfl", "vote", "match", "redux", "elect"},
                            line.opcode()) ||
         (llvm::is_contained({"ld", "wmma"}, line.opcode()) &&
          llvm::StringRef(line.name).contains(".shared"));
}

/// Gives each such instruction the results that it last gave the culprit. False where there is
/// none.
bool passResults(const PtxSubject& subject, Draft& draft, bool (*isWanted)(const ptx::Line&)) {
  const PtxFunction& kernel = subject.kernel();
  bool any = false;
  for (const LineId line : kernel.instructions) {
    const TracedInstruction* traced = subject.traceOf(kernel[line]);
    const auto& results = kernel.flow.stepAt(line).results;
    if (!isWanted(kernel[line]) || results.empty())
      continue;
    std::vector<std::string> texts;
    for (const auto [index, result] : llvm::enumerate(results))
      if (const auto& [name, type] = kernel.flow.registers()[result];
          !name.empty() && type.bits != 0)
        texts.push_back(std::string(kernel[line].guard) +
                        draft.passing(line,
                                      traced != nullptr && index < traced->results.size()
                                          ? traced->results[index].bits
                                          : 0,
                                      index));
    draft.replace(line, llvm::join(texts, "\n  "));
    any = true;
  }
  return any;
}

} // namespace

Edits passSharedValues(const PtxSubject& subject) {
  Edits edits;
  if (!subject.observations.culprit || subject.trace.instructions.empty())
    return edits;
  for (const auto& [team, isWanted] : {std::pair(Team::Thread, &needsOthers),
                                       {Team::Block, &needsOthers},
                                       {Team::Block, &isProduct}})
    if (Draft draft = cutTo(subject, team); passResults(subject, draft, isWanted))
      draft.keepOnlyWrongWrites().addTo(edits);
  return edits;
}

Edits keepCulprit(const PtxSubject& subject) {
  const Launch& launch = subject.kernelCase.launch;
  Edits edits;
  for (const Team team : {Team::Thread, Team::Block}) {
    if (!subject.observations.culprit ||
        (team == Team::Thread ? launch.threads() : launch.grid.volume()) == 1)
      continue;
    cutTo(subject, team).keepOnlyWrongWrites().addTo(edits);
    cutTo(subject, team).addTo(edits);
  }
  return edits;
}

Edits sliceFailure(const PtxSubject& subject) {
  Edits edits;
  if (subject.trace.instructions.empty())
    return edits;
  const auto draft = [&] { return Draft(subject, subject.kernel()); };
  draft().keepOnlyWrongWrites().followTrace().addTo(edits);
  draft().keepOnlyWrongWrites().addTo(edits);
  draft().followTrace().addTo(edits);
  return edits;
}

} // namespace cureduce::transforms::assembly
