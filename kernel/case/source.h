// The one file of a case, and the way back from each of its bytes to the user's file and line.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cureduce {

/// Bytes [begin, end) of a source's text.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(std::uint32_t offset) const { return begin <= offset && offset < end; }
  bool contains(Range inner) const { return begin <= inner.begin && inner.end <= end; }
  auto operator<=>(const Range&) const = default;
};

/// A position in a source's text, counted from 1. Line 0 means that it is not known.
struct Location {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto operator<=>(const Location&) const = default;
};

/// A line of one of the user's files.
struct Place {
  std::string file;
  std::uint32_t line = 0;

  auto operator<=>(const Place&) const = default;
};

/// The text from `offset` up to the next origin came from this line of `Source::files[file]`.
struct Origin {
  std::uint32_t offset = 0;
  std::uint32_t file = 0;
  std::uint32_t line = 0;

  bool operator==(const Origin&) const = default;
};

struct Source {
  std::string text;
  std::vector<std::string> files;
  /// Sorted by offset.
  std::vector<Origin> origins;
  /// For PTX with `.loc`: by a line of the user's PTX file, the place that this line and the next
  /// ones were compiled from.
  std::map<std::uint32_t, Place> compiledFrom;

  /// A source whose every line is its own origin.
  static Source verbatim(std::string text, std::string file = "kernel.cu");

  std::string_view slice(Range range) const;
  std::uint32_t offsetOf(Location location) const;
  Location locationOf(std::uint32_t offset) const;
  Place placeOf(std::uint32_t offset) const;
  Place placeOf(Location location) const;
  /// The line of Python or C++ behind the PTX there. It is line 0 where that is not known.
  Place writtenPlaceOf(std::uint32_t offset) const;

  bool operator==(const Source&) const = default;
};

/// The messages of ptxas about a source, with the places that its lines came from.
std::string withUsersLines(std::string_view log, const Source& source);

} // namespace cureduce
