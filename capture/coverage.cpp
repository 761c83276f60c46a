#include "capture/coverage.h"

#include "support/error.h"

namespace cureduce::capture {

std::string nameOf(const ListedLaunch& launch) {
  // The names of library kernels run to thousands of characters.
  constexpr std::size_t longest = 100;
  return fmt::format("launch {} ({}{})", launch.number, launch.kernel.substr(0, longest),
                     launch.kernel.size() > longest ? "..." : "");
}

std::string describe(const Skipped& skipped) {
  const auto& [first, count, reason] = skipped;
  if (first.number == 0)
    return count > 1 ? fmt::format("{} ({} times)", reason, count) : reason;
  return fmt::format("{}{}: {}", nameOf(first),
                     count > 1 ? fmt::format(" and {} more of that kernel", count - 1) : "",
                     reason);
}

bool Coverage::skip(std::uint64_t number, const std::string& reason) {
  const auto entry = entries_.find(number);
  if (entry == entries_.end() || !entry->second.reason.empty())
    return false;
  entry->second.reason = reason;
  return true;
}

void Coverage::skipUnnumbered(std::uint64_t count, const std::string& reason) {
  unnumbered_.push_back({.count = count, .reason = reason});
}

Coverage::Share Coverage::launches() const {
  Share share{.all = entries_.size()};
  for (const auto& [number, entry] : entries_)
    share.judged += entry.reason.empty() ? 1 : 0;
  for (const Skipped& skipped : unnumbered_)
    share.all += skipped.count;
  return share;
}

Coverage::Share Coverage::blocks() const {
  Share share;
  for (const auto& [number, entry] : entries_) {
    const std::uint64_t blocks = entry.launch.launch.grid.volume();
    share.judged += entry.reason.empty() ? blocks : 0;
    share.all += blocks;
  }
  return share;
}

std::vector<Skipped> Coverage::skipped() const {
  std::vector<Skipped> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const auto& [number, entry] : entries_) {
    if (entry.reason.empty())
      continue;
    const auto [place, isNew] =
        places.try_emplace({entry.launch.kernel, entry.reason}, groups.size());
    if (isNew)
      groups.push_back({.first = entry.launch, .reason = entry.reason});
    ++groups[place->second].count;
  }
  groups.insert(groups.end(), unnumbered_.begin(), unnumbered_.end());
  return groups;
}

void failAsAgreeingInPart(const Coverage& coverage) {
  fail(ExitStatus::BadInput,
       "the program agrees in part, so no case can stand for it; not judged in full: {}",
       describe(coverage.skipped().front()));
}

} // namespace cureduce::capture
