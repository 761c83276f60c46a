#include "reducer/explain/wrong_map.h"

#include <fmt/format.h>
#include <llvm/Support/MathExtras.h>

namespace cureduce {

std::vector<std::string> mapOf(const std::string& name, std::span<const std::uint64_t> wrong,
                               std::uint64_t count, std::uint64_t rowLength) {
  constexpr std::uint64_t mostColumns = 64;
  constexpr std::uint64_t mostRows = 8;
  if (wrong.size() == count)
    return {};
  const std::uint64_t width = rowLength != 0 ? rowLength : count;
  const std::uint64_t height = llvm::divideCeil(count, width);
  const std::uint64_t cellWidth = llvm::divideCeil(width, mostColumns);
  const std::uint64_t cellHeight = llvm::divideCeil(height, mostRows);
  const std::uint64_t columns = llvm::divideCeil(width, cellWidth);
  const auto cellOf = [&](std::uint64_t index) {
    return index / width / cellHeight * columns + index % width / cellWidth;
  };
  std::vector<std::uint64_t> all(columns * llvm::divideCeil(height, cellHeight));
  std::vector<std::uint64_t> faults(all.size());
  for (std::uint64_t index = 0; index < count; ++index)
    ++all[cellOf(index)];
  for (const std::uint64_t index : wrong)
    ++faults[cellOf(index)];

  std::vector<std::string> lines{
      fmt::format("{} as {} by {}, with {} by {} to a character: # wrong, + partly, . right", name,
                  height, width, cellHeight, cellWidth)};
  for (std::size_t cell = 0; cell < all.size(); ++cell) {
    if (cell % columns == 0)
      lines.emplace_back();
    lines.back() += all[cell] == 0              ? ' '
                    : faults[cell] == 0         ? '.'
                    : faults[cell] == all[cell] ? '#'
                                                : '+';
  }
  return lines;
}

} // namespace cureduce
