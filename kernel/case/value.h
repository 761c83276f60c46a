// What a case gives to a parameter or a global. Values carry no type: that comes from the kernel's
// signature, which edits change.
#pragma once

#include "support/bytes.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace cureduce {

struct Value;
struct NamedValue;

struct Null {
  bool operator==(const Null&) const = default;
};

/// Holds every value of every integer type that a case can name, `bool` included.
using Integer = __int128;

/// A pointer into another buffer.
struct Within {
  std::string buffer;
  std::uint64_t offset = 0;

  bool operator==(const Within&) const = default;
};

/// A struct. Members that it does not name are zero.
struct Fields {
  std::vector<NamedValue> members;

  bool operator==(const Fields&) const = default;
};

/// An array, or the buffer behind a pointer. Its first elements come from `items` or from `raw`,
/// and the rest are zero. `fill`, `random` and `file` are turned into `raw` when a case is read.
struct Elements {
  /// Without it, as many as `items` or `raw` hold.
  std::optional<std::uint64_t> count;
  std::vector<Value> items;
  Blob raw;
  /// The element type behind a `void*` or `char*`, such as "half"; else empty.
  std::string type;

  bool operator==(const Elements&) const = default;
};

struct Value {
  std::variant<Null, Integer, double, Within, Fields, Elements> form;

  /// Floats are compared by their bits, so a case that holds a NaN equals itself.
  bool operator==(const Value& other) const;
};

struct NamedValue {
  std::string name;
  Value value;

  bool operator==(const NamedValue&) const = default;
};

} // namespace cureduce
