// Finds the values of a case, however deep they lie in structs and pointer tables.
#pragma once

#include "kernel/values/element_types.h"
#include "kernel/values/scalars.h"
#include "transforms/transform.h"

#include <functional>

namespace cureduce::transforms::launch {

struct Site {
  std::span<const Type> types;
  const Value& value;
  Slot slot;
  /// The edit that puts another value in its place.
  std::function<Edit(Value)> replace;

  const Type& type() const { return types[slot.type]; }
};

/// Outer before inner. The items of a buffer or an array are visited only where they hold pointers;
/// the others are `Data`.
void forEachValue(const CaseSubject& subject, const std::function<void(const Site&)>& visit);

/// The numbers of a buffer or an array that holds no pointer.
class Data {
public:
  /// A number that is not zero: `scalar` in the element that starts at `start`.
  struct Entry {
    std::uint64_t start = 0;
    const Scalar* scalar = nullptr;
  };

  /// None for large data, which first has to be cut short.
  static std::optional<Data> at(const Site& site);

  const Extent& extent() const { return extent_; }
  const Blob& content() const { return content_; }
  std::vector<Entry> entries() const;

  /// The edit to `count` elements that start with `bytes`.
  Edit with(Bytes bytes, std::uint64_t count) const;

private:
  Data(const Site& site, const Elements& elements);

  const Site* site_;
  Extent extent_;
  Blob content_;
  std::vector<Scalar> scalars_;
};

} // namespace cureduce::transforms::launch
