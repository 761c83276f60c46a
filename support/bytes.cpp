#include "support/bytes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <mutex>

namespace cureduce {

std::string digestOf(std::string_view data) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(data)), true);
}

struct Blob::Shared {
  Bytes small;
  Pages pages;
  std::shared_ptr<const MemoryFile> file;
  ByteRanges changes;
  std::once_flag digested;
  std::string digest;
};

Blob::Blob(std::shared_ptr<Shared> shared)
    : shared_(std::move(shared)),
      bytes_(shared_->small.empty() ? shared_->pages.bytes() : std::span(shared_->small)) {}

Blob::Blob(Bytes bytes)
    : Blob(bytes.size() < largeSize
               ? Blob(std::make_shared<Shared>(std::move(bytes)))
               : filled(bytes.size(), [&](auto to) { std::ranges::copy(bytes, to.begin()); })) {}

Blob::Blob(std::shared_ptr<const MemoryFile> file)
    : Blob(std::make_shared<Shared>(Bytes{}, Pages(file->size, file.get()))) {
  shared_->file = std::move(file);
}

Blob Blob::filled(std::uint64_t size, const std::function<void(std::span<std::uint8_t>)>& fill) {
  if (size >= largeSize)
    return Blob(makeMemoryFile(size, fill));
  Bytes bytes(size);
  fill(bytes);
  return Blob(std::move(bytes));
}

const std::string& Blob::digest() const {
  std::call_once(shared_->digested, [&] {
    if (!isSparse()) {
      shared_->digest = digestOf(asText(bytes_));
      return;
    }
    std::string parts = "sparse " + std::to_string(size());
    for (const auto& [begin, end] : changes())
      parts += " " + std::to_string(begin) + digestOf(asText(bytes_.subspan(begin, end - begin)));
    shared_->digest = digestOf(parts);
  });
  return shared_->digest;
}

const std::shared_ptr<const MemoryFile>& Blob::file() const { return shared_->file; }

const ByteRanges& Blob::changes() const { return shared_->changes; }

ByteRanges Blob::used() const {
  return unionOf({{0, !isLarge() ? size() : file() ? file()->size : 0}}, changes());
}

std::uint8_t Blob::anyBits() const {
  std::uint8_t bits = 0;
  for (const auto& [begin, end] : used())
    for (const std::uint8_t byte : bytes_.subspan(begin, end - begin))
      bits |= byte;
  return bits;
}

Blob Blob::slice(std::uint64_t begin, std::uint64_t end) const {
  end = std::min(end, size());
  begin = std::min(begin, end);
  if (end - begin == size())
    return *this;
  BlobDraft draft({}, end - begin);
  ByteRanges copied;
  for (const auto& [first, last] : used())
    extend(copied, std::clamp(first, begin, end) - begin, std::clamp(last, begin, end) - begin);
  for (const auto& [first, last] : copied)
    std::copy_n(&bytes_[begin + first], last - first, &draft.bytes()[first]);
  return std::move(draft).finish(copied);
}

bool Blob::operator==(const Blob& other) const {
  return shared_ == other.shared_ ||
         (size() == other.size() && (isLarge() ? differencesOf(*this, other).empty()
                                               : asText(bytes_) == asText(other.bytes_)));
}

ByteRanges differencesOf(const Blob& one, const Blob& other) {
  constexpr std::uint64_t page = 4096;
  const bool shareFile = one.file() && one.file() == other.file();
  const std::uint64_t size = std::min(one.size(), other.size());
  ByteRanges differences;
  for (const auto& [begin, end] : alignedTo(shareFile ? unionOf(one.changes(), other.changes())
                                                      : unionOf(one.used(), other.used()),
                                            page, size))
    for (std::uint64_t at = begin; at < end; at += page)
      if (const std::uint64_t count = std::min(page, end - at);
          std::memcmp(&one.bytes()[at], &other.bytes()[at], count) != 0)
        extend(differences, at, at + count);
  return differences;
}

BlobDraft::BlobDraft(const Blob& start, std::uint64_t size) {
  if (size < Blob::largeSize) {
    small_.reserve(size);
    small_.assign(start.bytes().begin(), start.bytes().end());
    small_.resize(size);
    return;
  }
  file_ = start.file();
  pages_ = Pages(size, file_.get());
  take(start, file_ ? start.changes() : start.used());
}

void BlobDraft::take(const Blob& from, const ByteRanges& ranges) {
  const ByteRanges within = alignedTo(ranges, 1, std::min(from.size(), bytes().size()));
  for (const auto& [begin, end] : within)
    std::copy_n(&from.bytes()[begin], end - begin, &bytes()[begin]);
  if (small_.empty())
    changes_ = unionOf(changes_, within);
}

Blob BlobDraft::finish(const ByteRanges& changed) && {
  const std::span<const std::uint8_t> all = bytes();
  if (all.size() < Blob::largeSize)
    return Blob(std::move(small_));
  changes_ = unionOf(changes_, changed);
  // Changes are copied to each process, and a file is not.
  if (bytesIn(changes_) > all.size() / 2)
    return Blob::filled(all.size(), [&](auto to) { std::ranges::copy(all, to.begin()); });
  return Blob(std::make_shared<Blob::Shared>(Bytes{}, std::move(pages_), std::move(file_),
                                             std::move(changes_)));
}

Blob patched(const Blob& base, std::uint64_t size, const Blob& from, const ByteRanges& ranges) {
  BlobDraft draft(base, size);
  draft.take(from, ranges);
  return std::move(draft).finish();
}

} // namespace cureduce
