// Trades loops for straight code, and back.

#include "transforms/ptx/draft.h"

namespace cureduce::transforms::assembly {
namespace {

constexpr std::size_t mostUnrolled = 400;
constexpr std::size_t longestRerolled = 16;

/// How often the `length` lines from `first` on stand there one after another.
std::size_t repeatsAt(const PtxFunction& function, LineId first, std::size_t length) {
  const std::vector<ptx::Line>& body = function.item.body;
  std::size_t equal = 0;
  while (first + length + equal < body.size() && body[first + equal].isInstruction() &&
         body[first + equal].text == body[first + length + equal].text)
    ++equal;
  return 1 + equal / length;
}

} // namespace

/// Writes out the instructions that the only thread ran, with no branch.
Edits unroll(const PtxSubject& subject) {
  const PtxFunction& kernel = subject.kernel();
  const std::vector<std::uint32_t>& path = subject.trace.path;
  if (subject.kernelCase.launch.threads() != 1 || kernel.flow.blocks().size() <= 2 ||
      path.empty() || path.size() > mostUnrolled)
    return {};
  std::map<std::uint32_t, LineId> lines;
  Edit edit;
  for (const LineId line : kernel.instructions) {
    lines[subject.rangeOf(kernel[line].text).begin] = line;
    edit.remove(subject.rangeOf(kernel[line].text));
  }
  std::vector<Piece> pieces;
  for (const std::uint32_t offset : path) {
    const auto found = lines.find(offset);
    if (found == lines.end())
      return {};
    if (const ptx::Line& line = kernel[found->second];
        kernel.flow.stepAt(found->second).targets.empty())
      pieces.emplace_back(
          fmt::format("  {}\n", std::string_view(line.name.begin(), line.text.end())));
  }
  pieces.emplace_back("  ret;\n");
  return {edit.insert(subject.rangeOf(kernel.item.body.back().text).begin, std::move(pieces))};
}

/// Instructions that stand there several times in a row become a loop.
Edits reroll(const PtxSubject& subject) {
  constexpr std::size_t instructionsOfALoop = 4;
  Edits edits;
  for (const PtxFunction& function : subject.functions)
    for (LineId first = 1; first < function.item.body.size(); ++first)
      for (std::size_t length = 1; length <= longestRerolled; ++length) {
        const std::size_t repeats = repeatsAt(function, first, length);
        if ((repeats - 1) * length <= instructionsOfALoop)
          continue;
        const auto endOf = [&](std::size_t count) {
          return subject.rangeOf(function[first + count - 1].text).end;
        };
        const std::uint32_t begin = subject.rangeOf(function[first].text).begin;
        edits.emplace_back().replace(
            {begin, endOf(repeats * length)},
            {fmt::format(".reg .b32 %count{0};\n  .reg .pred %more{0};\n  mov.u32 %count{0}, {1};\n"
                         "again{0}:\n  ",
                         begin, repeats),
             Range{begin, endOf(length)},
             fmt::format(
                 "\n  sub.u32 %count{0}, %count{0}, 1;\n  setp.ne.u32 %more{0}, %count{0}, 0;\n"
                 "  @%more{0} bra again{0};",
                 begin)});
        first += repeats * length - 1;
        break;
      }
  return edits;
}

} // namespace cureduce::transforms::assembly
