// Raw data, and digests of it.
#pragma once

#include "support/byte_ranges.h"
#include "support/pages.h"

#include <string>
#include <string_view>

namespace cureduce {

using Bytes = std::vector<std::uint8_t>;

inline std::string_view asText(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// 128 bits of BLAKE3 in hexadecimal. Databases store these, so the function must never change.
std::string digestOf(std::string_view data);

/// Immutable bytes that are cheap to copy: thousands of candidates share one input buffer.
///
/// A large one is a file in memory, or zeros, with some changes. Processes share the file, so what
/// a run costs grows with the bytes that it touches, and not with the size of its buffers.
class Blob {
public:
  static constexpr std::uint64_t largeSize = 16 << 20;

  Blob() : Blob(Bytes{}) {}
  explicit Blob(Bytes bytes);
  /// All of the file.
  explicit Blob(std::shared_ptr<const MemoryFile> file);
  /// `fill` gets zeros.
  static Blob filled(std::uint64_t size, const std::function<void(std::span<std::uint8_t>)>& fill);

  std::span<const std::uint8_t> bytes() const { return bytes_; }
  Bytes copy() const { return {bytes_.begin(), bytes_.end()}; }
  std::size_t size() const { return bytes_.size(); }
  bool empty() const { return bytes_.empty(); }
  /// Computed once. Equal bytes have one digest, unless just one of the blobs is sparse.
  const std::string& digest() const;

  bool isLarge() const { return size() >= largeSize; }
  bool isSparse() const { return isLarge() && !file(); }
  /// These two are of a large one.
  const std::shared_ptr<const MemoryFile>& file() const;
  const ByteRanges& changes() const;
  /// Outside these it is zero.
  ByteRanges used() const;
  /// The bits that any of its bytes has.
  std::uint8_t anyBits() const;

  /// As much of those bytes as it has.
  Blob slice(std::uint64_t begin, std::uint64_t end) const;

  bool operator==(const Blob& other) const;

private:
  friend class BlobDraft;
  struct Shared;
  explicit Blob(std::shared_ptr<Shared> shared);

  std::shared_ptr<Shared> shared_;
  std::span<const std::uint8_t> bytes_;
};

/// The pages in which two blobs differ, as far as both go.
ByteRanges differencesOf(const Blob& one, const Blob& other);

/// A blob while it is changed.
class BlobDraft {
public:
  /// Zeros follow `start`, which is no longer than `size`.
  BlobDraft(const Blob& start, std::uint64_t size);
  explicit BlobDraft(const Blob& start) : BlobDraft(start, start.size()) {}

  std::span<std::uint8_t> bytes() { return small_.empty() ? pages_.bytes() : std::span(small_); }
  /// Copies from the same places of another blob, as far as both go.
  void take(const Blob& from, const ByteRanges& ranges);
  /// Nothing may have been written through `bytes` outside `changed`.
  Blob finish(const ByteRanges& changed = {}) &&;

private:
  Bytes small_;
  Pages pages_;
  std::shared_ptr<const MemoryFile> file_;
  ByteRanges changes_;
};

/// `base`, and zeros up to `size`, with these ranges of `from`.
Blob patched(const Blob& base, std::uint64_t size, const Blob& from, const ByteRanges& ranges);

} // namespace cureduce
