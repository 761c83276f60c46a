#include "oracle/reference/observe/probed_source.h"

#include <algorithm>
#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace cureduce::observation {
namespace {

/// By offset. At one offset, calls close before others open, and the outer opens first.
using Texts = std::multimap<std::pair<std::uint32_t, std::uint32_t>, std::string>;

std::uint32_t endOfLeadingDirectives(llvm::StringRef text) {
  llvm::StringRef rest = text;
  while (rest.ltrim().starts_with('#'))
    rest = rest.ltrim().split('\n').second;
  return text.size() - rest.size();
}

Texts textsFor(const Source& original, std::span<const Probe> probes) {
  Texts texts;
  // The leading includes must stay in front, where the precompiled preamble covers them.
  texts.emplace(std::pair(endOfLeadingDirectives(original.text), 0),
                fmt::format("template <class T> __device__ T {}(int, T);\n", probeFunction));
  for (std::size_t index = 0; index < probes.size(); ++index) {
    const Probe& probe = probes[index];
    // Once it is copied, a bit-field would be promoted as its declared type is.
    texts.emplace(std::pair(probe.range.begin, ~probe.range.end),
                  fmt::format(" {}({}, {}", probeFunction, index, probe.isBitField ? "+" : ""));
    texts.emplace(std::pair(probe.range.end, 0), ")");
  }
  return texts;
}

} // namespace

ProbedSource::ProbedSource(const Source& original, std::span<const Probe> probes) {
  std::uint32_t copied = 0;
  for (const auto& [place, text] : textsFor(original, probes)) {
    text_ += original.slice({copied, place.first});
    copied = place.first;
    const auto begin = static_cast<std::uint32_t>(text_.size());
    text_ += text;
    insertions_.push_back({copied, {begin, static_cast<std::uint32_t>(text_.size())}});
  }
  text_.append(original.text, copied);

  lineStarts_.push_back(0);
  for (std::uint32_t offset = 0; offset < text_.size(); ++offset)
    if (text_[offset] == '\n')
      lineStarts_.push_back(offset + 1);
}

std::uint32_t ProbedSource::originalOffset(Location location) const {
  if (location.line == 0 || location.column == 0 || location.line > lineStarts_.size())
    return 0;
  const std::uint32_t offset = lineStarts_[location.line - 1] + location.column - 1;
  const auto next = std::ranges::partition_point(
      insertions_, [&](const Insertion& insertion) { return insertion.range.begin <= offset; });
  if (next == insertions_.begin())
    return offset;
  const Insertion& last = *std::prev(next);
  return last.originalOffset + (std::max(offset, last.range.end) - last.range.end);
}

} // namespace cureduce::observation
