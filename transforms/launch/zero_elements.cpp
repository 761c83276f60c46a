// Sets numbers in a buffer or an array to zero: all of them, and then ever smaller shares.
#include "transforms/launch/values.h"

#include <set>

namespace cureduce::transforms::launch {
namespace {

constexpr std::size_t fewNumbers = 32;
/// Each edit holds a copy of the data.
constexpr std::size_t mostBytesForSmallShares = 1 << 20;

std::set<std::size_t> shareCounts(std::size_t numbers, std::size_t bytes) {
  std::set<std::size_t> counts{1, 2};
  if (bytes <= mostBytesForSmallShares)
    counts.insert({4, numbers <= fewNumbers ? numbers : 16});
  // Shares of about one number would only repeat the single ones.
  std::erase_if(counts, [&](std::size_t count) { return count != numbers && 2 * count > numbers; });
  return counts;
}

Edit zeroed(const Data& data, std::span<const Data::Entry> share) {
  Bytes bytes = data.content().copy();
  bytes.resize(bytes.size() + data.extent().elementSize);
  for (const auto& [start, scalar] : share)
    store(*scalar, 0, std::span(bytes).subspan(start));
  return data.with(std::move(bytes), data.extent().count);
}

} // namespace

Edits zeroElements(const CaseSubject& subject) {
  Edits edits;
  forEachValue(subject, [&](const Site& site) {
    const std::optional<Data> data = Data::at(site);
    if (!data)
      return;
    const std::vector<Data::Entry> entries = data->entries();
    for (const std::size_t shares : shareCounts(entries.size(), data->content().size()))
      // The last share first, as the buffer can then be cut short.
      for (std::size_t share = shares; share-- > 0;) {
        const std::size_t first = entries.size() * share / shares;
        const std::size_t end = entries.size() * (share + 1) / shares;
        edits.push_back(shares == 1
                            ? data->with({}, data->extent().count)
                            : zeroed(*data, std::span(entries).subspan(first, end - first)));
      }
  });
  return edits;
}

} // namespace cureduce::transforms::launch
