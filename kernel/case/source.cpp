#include "kernel/case/source.h"

#include <algorithm>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {

Source Source::verbatim(std::string text, std::string file) {
  Source source{std::move(text), {std::move(file)}, {{0, 0, 1}}};
  for (std::uint32_t offset = 1; offset < source.text.size(); ++offset)
    if (source.text[offset - 1] == '\n')
      source.origins.push_back({offset, 0, source.origins.back().line + 1});
  return source;
}

std::string_view Source::slice(Range range) const {
  return std::string_view(text).substr(range.begin, range.size());
}

std::uint32_t Source::offsetOf(Location location) const {
  std::size_t start = 0;
  for (std::uint32_t line = 1; line < location.line; ++line) {
    const std::size_t end = text.find('\n', start);
    if (end == std::string::npos)
      break;
    start = end + 1;
  }
  return std::min(start + std::max(location.column, 1U) - 1, text.size());
}

Location Source::locationOf(std::uint32_t offset) const {
  const std::string_view before = slice({0, offset});
  const std::size_t lineStart = before.rfind('\n') + 1;
  return {static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<std::uint32_t>(offset - lineStart + 1)};
}

Place Source::placeOf(std::uint32_t offset) const {
  const auto next = std::ranges::upper_bound(origins, offset, {}, &Origin::offset);
  if (next == origins.begin())
    return {};
  return {files.at(std::prev(next)->file), std::prev(next)->line};
}

Place Source::placeOf(Location location) const {
  if (location.line == 0)
    return {files.empty() ? "" : files.front(), 0};
  return placeOf(offsetOf(location));
}

Place Source::writtenPlaceOf(std::uint32_t offset) const {
  const auto next = compiledFrom.upper_bound(placeOf(offset).line);
  return next == compiledFrom.begin() ? Place{} : std::prev(next)->second;
}

std::string withUsersLines(std::string_view log, const Source& source) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(log).trim(), '\n')) {
    auto [before, rest] = line.split("kernel.ptx, line ");
    text += before;
    if (std::uint32_t number = 0; !rest.consumeInteger(10, number)) {
      const Place place = source.placeOf(Location{number, 1});
      text += fmt::format("{}, line {}", place.file, place.line);
    }
    text += rest.str() + "\n";
  }
  return llvm::StringRef(text).rtrim().str();
}

} // namespace cureduce
