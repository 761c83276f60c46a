// Finds the parts of a source that a value needs, by the dependences that the reference traced.
#pragma once

#include "transforms/guided/parts.h"
#include "transforms/transform.h"

#include <llvm/ADT/BitVector.h>

namespace cureduce::transforms::guided {

enum class Need : std::uint8_t {
  None,
  /// Of a variable: it is named, but its first value is never read.
  Name,
  All,
};

/// By `PartId`.
using Slice = std::vector<Need>;

/// The paths through the code that a slice keeps.
enum class Paths : std::uint8_t {
  Taken,
  /// Also those that would have changed the result, as a wrongly compiled condition leads there.
  Possible,
};

class Slicer {
public:
  Slicer(const Subject& subject, Paths paths);

  const Parts& parts() const { return parts_; }

  /// What the failure needs: the wrong element, or else the findings. The expressions in `cuts`
  /// need nothing. Empty where the failure has no place in the source.
  std::optional<Slice> sliceOfFailure(std::span<const Range> cuts) const;
  /// What an expression in the kernel needs, with its own part counted in. Empty where it depends
  /// on the rest of that part.
  std::optional<Slice> sliceOf(Range expression, std::span<const Range> cuts) const;

private:
  /// A part, as it ran in one call.
  using Instance = std::pair<std::uint32_t, PartId>;
  struct Link {
    /// Where the need arises; 0 where it is the part's as a whole.
    std::uint32_t from = 0;
    Point to;
  };
  /// A need that the text shows.
  struct Mention {
    std::uint32_t offset = 0;
    PartId part = 0;
    /// The part declares a variable, whose first value may not be needed.
    bool needsOnlyName = false;
  };
  class Search;

  Instance instanceAt(Point point) const { return {point.call, parts_.at(point.offset)}; }
  void linkJumps(std::uint32_t call);
  void linkMentions();
  void linkUntakenPaths();
  std::vector<Point> placesOfFailure() const;

  const Subject& subject_;
  Parts parts_;
  llvm::DenseMap<Instance, std::vector<Link>> links_;
  /// By `PartId`.
  std::vector<std::vector<Mention>> mentions_;
  /// For each variable, the writes that never ran; and for each part, those variables that it
  /// reads.
  std::vector<std::vector<PartId>> untakenWrites_;
  std::vector<std::vector<std::uint32_t>> untakenWritesOf_;
};

} // namespace cureduce::transforms::guided
