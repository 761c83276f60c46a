// Raw data, and digests of it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cureduce {

using Bytes = std::vector<std::uint8_t>;

inline std::string_view asText(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// 128 bits of BLAKE3 in hexadecimal. Databases store these, so the function must never change.
std::string digestOf(std::string_view data);

/// Immutable bytes that are cheap to copy: thousands of candidates share one input buffer.
class Blob {
public:
  Blob() : Blob(Bytes{}) {}
  explicit Blob(Bytes bytes);

  const Bytes& bytes() const;
  std::size_t size() const { return bytes().size(); }
  /// Computed once.
  const std::string& digest() const;

  bool operator==(const Blob& other) const;

private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

} // namespace cureduce
