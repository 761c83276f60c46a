// Tries one trait of their writers after another on the wrong elements, and keeps the description
// that takes in the fewest right ones.

#include "oracle/reference/explain/explain.h"
#include "oracle/reference/explain/writers.h"

#include <fmt/format.h>

namespace cureduce::explaining {
namespace {

struct Trait {
  /// With a place for the values, such as "= 3" or "from 3 to 7".
  std::string words;
  std::function<std::uint64_t(const Writer&)> of;
  /// Of a trait that is named otherwise where all have its greatest value.
  std::optional<std::pair<std::uint64_t, std::string>> last;
};

std::vector<Trait> traitsOf(const Launch& launch) {
  const std::uint64_t perBlock = launch.block.volume();
  std::vector<Trait> traits{{"in the blocks with the number {}",
                             [=](const Writer& writer) { return writer.thread / perBlock; },
                             {{launch.grid.volume() - 1, "in the last block"}}}};
  for (const auto& [name, axis] : {std::pair('x', &Dim3::x), {'y', &Dim3::y}, {'z', &Dim3::z}}) {
    const auto thread = [=](const Writer& writer) -> std::uint64_t {
      return placeIn(launch.block, writer.thread % perBlock).*axis;
    };
    const auto block = [=](const Writer& writer) -> std::uint64_t {
      return placeIn(launch.grid, writer.thread / perBlock).*axis;
    };
    traits.push_back({fmt::format("in the blocks with blockIdx.{} {{}}", name), block});
    traits.push_back({fmt::format("by threads with threadIdx.{} {{}}", name), thread});
    traits.push_back({fmt::format("by threads with {0} {{}}, where {0} is blockIdx.{0} * "
                                  "blockDim.{0} + threadIdx.{0}",
                                  name),
                      [=](const Writer& writer) {
                        return block(writer) * launch.block.*axis + thread(writer);
                      }});
  }
  traits.push_back({"by the lanes with the number {}",
                    [=](const Writer& writer) { return writer.thread % perBlock % 32; }});
  return traits;
}

/// From the element of the launch's first thread to that of the thread below it.
std::uint64_t rowLengthOf(const Writers& writers, const Launch& launch) {
  const std::uint64_t below =
      launch.block.y > 1 ? launch.block.x : launch.grid.x * launch.block.volume();
  std::array<std::uint64_t, 2> first{UINT64_MAX, UINT64_MAX};
  for (const auto& [index, writer] : writers)
    if (writer.thread == 0 || writer.thread == below)
      first[writer.thread != 0] = std::min(first[writer.thread != 0], index);
  return first[1] != UINT64_MAX && first[1] > first[0] + 1 ? first[1] - first[0] : 0;
}

std::string sentenceOn(const std::vector<Writer>& wrong, const std::vector<Writer>& right,
                       const Launch& launch, const Source& source) {
  std::size_t fewest = right.size();
  std::string best;
  const auto consider = [&](std::string words, auto holds) {
    if (const std::size_t count = llvm::count_if(right, holds); count < fewest)
      std::tie(fewest, best) = std::pair(count, std::move(words));
  };
  const Place place = source.placeOf(wrong.front().location);
  const auto isAtLine = [&](const Writer& writer) {
    return writer.location.line == wrong.front().location.line;
  };
  if (llvm::all_of(wrong, isAtLine))
    consider(fmt::format("at {}:{}", place.file, place.line), isAtLine);
  for (const Trait& trait : traitsOf(launch)) {
    const auto [least, most] = std::ranges::minmax(wrong | std::views::transform(trait.of));
    consider(trait.last && least == trait.last->first
                 ? trait.last->second
                 : fmt::format(fmt::runtime(trait.words),
                               least == most ? fmt::format("= {}", least)
                                             : fmt::format("from {} to {}", least, most)),
             [&](const Writer& writer) { return trait.of(writer) - least <= most - least; });
  }
  const std::string subject =
      wrong.size() == 1 ? "the wrong element was" : fmt::format("all {} were", wrong.size());
  if (right.empty())
    return "every element that the kernel wrote is wrong";
  // A trait that most right elements share too says nothing.
  if (2 * fewest > right.size())
    return "no one block, thread or line has written the wrong elements";
  return fmt::format("{} written {}; {}", subject, best,
                     fewest == 0
                         ? "no right element was"
                         : fmt::format("of the right ones, {} of {}", fewest, right.size()));
}

} // namespace
} // namespace cureduce::explaining

namespace cureduce {

Pattern patternOf(const Module& module, const Inputs& inputs, const Source& source,
                  std::uint32_t buffer, std::span<const std::uint64_t> wrong,
                  std::uint64_t compared, std::uint64_t maxSteps) {
  using namespace explaining;
  const Writers writers =
      writersOf(emulator::Program(module), inputs, buffer, {.maxSteps = maxSteps});
  std::vector<Writer> ofWrong;
  std::vector<Writer> ofRight;
  for (const auto& [index, writer] : writers)
    if (index < compared)
      (std::ranges::binary_search(wrong, index) ? ofWrong : ofRight).push_back(writer);
  Pattern pattern{.rowLength = rowLengthOf(writers, inputs.launch)};
  if (const std::size_t unwritten = wrong.size() - ofWrong.size(); unwritten != 0)
    pattern.sentences.push_back(wrong.size() == 1 ? "the wrong element was never written"
                                                  : fmt::format("{} of the {} were never written",
                                                                unwritten, wrong.size()));
  if (!ofWrong.empty())
    pattern.sentences.push_back((pattern.sentences.empty() ? "" : "of the others, ") +
                                sentenceOn(ofWrong, ofRight, inputs.launch, source));
  return pattern;
}

} // namespace cureduce
