// Launches only the thread that goes wrong, or its warp, or its block.

#include "transforms/guided/leftovers.h"
#include "transforms/guided/observed.h"
#include "transforms/guided/parameters.h"
#include "transforms/rewrite/buffers.h"
#include "transforms/rewrite/literals.h"
#include "transforms/syntax/thread_index.h"

namespace cureduce::transforms::guided {
namespace {

constexpr std::uint32_t warpSize = 32;

Launch launchOf(Team team, Launch launch) {
  launch.grid = {};
  if (team == Team::Thread)
    launch.block = {};
  else if (team == Team::Warp && launch.block.x == launch.block.volume())
    launch.block.x = std::min(launch.block.x, warpSize);
  return launch;
}

/// The first team gets the data of the culprit's, so the source stays as it is.
Edit withShiftedData(const Subject& subject, Team team) {
  Edit edit{.launch = launchOf(team, subject.kernelCase.launch)};
  const auto leads = subject.observations.leads.find(team);
  if (leads == subject.observations.leads.end())
    return edit;
  const Buffers buffers(subject);
  for (const auto& [buffer, lead] : leads->second)
    buffers.keep(buffer, {lead, std::numeric_limits<std::uint64_t>::max()}, edit);
  return edit;
}

/// The indices that the smaller launch would change for the culprit get their old values: as
/// literals, or as arguments, which the compiler cannot fold.
Edit withOldIndices(const Subject& subject, ThreadId before, Team team, bool asArguments) {
  const Syntax& syntax = subject.syntax;
  const ThreadId after = team == Team::Block ? ThreadId{.thread = before.thread} : ThreadId{};
  const Launch launch = launchOf(team, subject.kernelCase.launch);
  Edit edit{.launch = launch};
  NewParameters parameters(subject, tokensLeft(subject, edit));
  std::map<std::string_view, std::string> names;
  for (const IndexUse& use : indexUsesOf(syntax)) {
    const std::uint32_t value = valueIn(use, subject.kernelCase.launch, before);
    if (value == valueIn(use, launch, after))
      continue;
    const clang::QualType type = syntax.ast().UnsignedIntTy;
    Code code = literalOf(syntax, type, value).value_or(Code{});
    if (asArguments && isInKernel(subject, *use.expression)) {
      std::string& name = names[syntax.text(syntax.rangeOf(*use.expression))];
      if (name.empty())
        name = parameters.add(type, "index", {Integer{value}});
      code = {{name}};
    }
    edit.replacements.push_back(replaceExpression(syntax, *use.expression, code));
  }
  parameters.moveTo(edit);
  return edit;
}

} // namespace

Edits keepCulprit(const Subject& subject) {
  Edits edits;
  const auto offer = [&](Edit edit) {
    if (edit.launch != subject.kernelCase.launch && !llvm::is_contained(edits, edit))
      edits.push_back(std::move(edit));
  };
  if (!subject.observations.culprit)
    return edits;
  const ThreadId culprit = *subject.observations.culprit;
  offer(withShiftedData(subject, Team::Thread));
  offer(withOldIndices(subject, culprit, Team::Thread, false));
  offer(withOldIndices(subject, culprit, Team::Thread, true));
  if (launchOf(Team::Warp, subject.kernelCase.launch).block != subject.kernelCase.launch.block)
    offer(withShiftedData(subject, Team::Warp));
  offer(withShiftedData(subject, Team::Block));
  offer(withOldIndices(subject, culprit, Team::Block, false));
  return edits;
}

Edits pickThread(const Subject& subject) {
  // These edits share their source, and so one compile.
  constexpr std::uint64_t mostThreads = 256;
  const Launch& launch = subject.kernelCase.launch;
  Edits edits;
  // Where threads add up one result, the last to write it need not be the one that goes wrong.
  if (launch.threads() == 1 || launch.threads() > mostThreads ||
      subject.kernelCase.source.text.find("atomic") == std::string::npos)
    return edits;
  const std::uint64_t perBlock = launch.block.volume();
  for (std::uint64_t number = 0; number < launch.threads(); ++number) {
    const ThreadId thread{placeIn(launch.grid, number / perBlock),
                          placeIn(launch.block, number % perBlock)};
    if (Edit edit = withOldIndices(subject, thread, Team::Thread, true);
        !llvm::is_contained(edits, edit))
      edits.push_back(std::move(edit));
  }
  return edits;
}

} // namespace cureduce::transforms::guided
