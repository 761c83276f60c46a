// Cuts the end off a buffer.
#include "transforms/launch/values.h"

#include <bit>
#include <set>

namespace cureduce::transforms::launch {
namespace {

constexpr std::uint64_t fewElements = 8;

/// A kernel often needs one element for each thread.
std::set<std::uint64_t> countsBelow(std::uint64_t count, const Launch& launch) {
  std::set<std::uint64_t> counts{1, launch.threads(), count / 16, std::bit_floor(count - 1)};
  if (count <= fewElements)
    counts.insert(count - 1);
  std::erase_if(counts, [&](std::uint64_t less) { return less == 0 || less >= count; });
  return counts;
}

} // namespace

Edits shortenBuffer(const CaseSubject& subject) {
  Edits edits;
  forEachValue(subject, [&](const Site& site) {
    const auto* elements = std::get_if<Elements>(&site.value.form);
    if (elements == nullptr || site.type().kind != Type::Kind::Pointer)
      return;
    const Extent extent = extentOf(site.types, site.type(), *elements);
    for (const std::uint64_t count : countsBelow(extent.count, subject.kernelCase.launch)) {
      Elements shorter{count, elements->items, elements->raw.slice(0, count * extent.elementSize),
                       elements->type};
      shorter.items.resize(std::min(shorter.items.size(), count));
      edits.push_back(site.replace({std::move(shorter)}));
    }
  });
  return edits;
}

} // namespace cureduce::transforms::launch
