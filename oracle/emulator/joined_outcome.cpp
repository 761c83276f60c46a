#include "oracle/emulator/joined_outcome.h"

#include "support/parallel.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce::emulator {
namespace {

void addNew(std::vector<Finding>& all, std::vector<Finding>& more) {
  for (Finding& finding : more)
    if (llvm::none_of(all, [&](const Finding& known) {
          return known.kind == finding.kind && known.location == finding.location;
        }))
      all.push_back(std::move(finding));
}

/// Into the first part.
void joinBuffer(std::span<Outcome> parts, std::size_t index) {
  Outcome& all = parts.front();
  const std::uint64_t size = all.execution.buffers[index].size();
  const auto writesOf = [&](const Outcome& part) -> const ByteRanges& {
    return part.footprints[index]->writes;
  };
  if (llvm::all_of(parts.subspan(1), [&](const Outcome& part) { return writesOf(part).empty(); }))
    return;
  BlobDraft content(all.execution.buffers[index]);
  std::optional<BlobDraft> marks;
  for (Outcome& part : parts.subspan(1)) {
    content.take(std::exchange(part.execution.buffers[index], {}), writesOf(part));
    if (!part.marks[index].empty())
      (marks ? *marks : marks.emplace(all.marks[index], size))
          .take(part.marks[index], writesOf(part));
    llvm::append_range(all.bounds[index], std::exchange(part.bounds[index], {}));
  }
  all.execution.buffers[index] = std::move(content).finish();
  if (marks)
    all.marks[index] = std::move(*marks).finish();
  if (!std::ranges::is_sorted(all.bounds[index], {}, &Bound::offset))
    std::ranges::sort(all.bounds[index], {}, &Bound::offset);
}

ByteRanges unionOfAll(std::span<const Outcome> parts, std::size_t index,
                      ByteRanges Footprint::* use) {
  if (parts.size() == 1)
    return *parts.front().footprints[index].*use;
  return unionOf(unionOfAll(parts.first(parts.size() / 2), index, use),
                 unionOfAll(parts.subspan(parts.size() / 2), index, use));
}

} // namespace

bool areIndependent(std::span<const Outcome> parts) {
  const std::size_t objects = parts.front().footprints.size();
  // A run that could not even start has none.
  if (llvm::any_of(parts, [&](const Outcome& part) { return part.footprints.size() != objects; }))
    return false;
  for (std::size_t index = 0; index < objects; ++index) {
    if (llvm::all_of(parts,
                     [&](const Outcome& part) { return part.footprints[index]->writes.empty(); }))
      continue;
    Footprint earlier;
    for (const Outcome& part : parts) {
      const auto& [reads, writes, isOpen] = *part.footprints[index];
      if (overlap(writes, earlier.writes) || overlap(writes, earlier.reads) ||
          overlap(reads, earlier.writes))
        return false;
      earlier = {unionOf(earlier.reads, reads), unionOf(earlier.writes, writes)};
    }
  }
  return true;
}

Outcome joined(std::vector<Outcome> parts) {
  const auto stopped =
      llvm::find_if(parts, [](const Outcome& part) { return part.execution.end != End::Finished; });
  if (stopped != parts.end())
    parts.erase(stopped + 1, parts.end());
  Outcome& all = parts.front();
  forEachInParallel(all.footprints.size(), [&](std::size_t index) {
    if (index < all.execution.buffers.size())
      joinBuffer(parts, index);
    all.footprints[index] = {
        unionOfAll(parts, index, &Footprint::reads), unionOfAll(parts, index, &Footprint::writes),
        llvm::any_of(parts, [&](const Outcome& part) { return part.footprints[index]->isOpen; })};
  });
  for (Outcome& part : llvm::drop_begin(parts)) {
    std::tie(all.execution.end, all.execution.detail, all.location) =
        std::tie(part.execution.end, part.execution.detail, part.location);
    for (const auto list : {&Outcome::findings, &Outcome::blindSpots, &Outcome::missingFences})
      addNew(all.*list, part.*list);
    llvm::append_range(all.printing.calls, part.printing.calls);
    all.printing.extraMarks |= part.printing.extraMarks;
    all.printing.bufferBytes += part.printing.bufferBytes;
    all.execution.printed += part.execution.printed;
    all.printed += part.printed;
    all.steps += part.steps;
    all.decisionMarks |= part.decisionMarks;
  }
  return std::move(all);
}

} // namespace cureduce::emulator
