// Plain data to bytes and back, member by member.
#pragma once

#include "support/limits.h"
#include "workers/protocol.h"

#include <boost/pfr/core.hpp>

namespace cureduce::wire {

template <class T, template <class...> class Template>
inline constexpr bool isA = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool isA<Template<Arguments...>, Template> = true;

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Integer>;

template <class T>
concept ByteString = std::is_same_v<T, std::string> || std::is_same_v<T, Bytes> ||
                     std::is_same_v<T, emulator::Bounds>;

inline void putBlob(ByteStream& stream, const Blob& blob);
inline Blob takeBlob(ByteStream& stream);

template <class T>
void put(ByteStream& stream, const T& value) {
  if constexpr (Scalar<T>) {
    stream.write(std::as_bytes(std::span(&value, 1)));
  } else if constexpr (std::is_same_v<T, Blob>) {
    putBlob(stream, value);
  } else if constexpr (ByteString<T>) {
    put(stream, value.size());
    stream.write(std::as_bytes(std::span(value)));
  } else if constexpr (isA<T, std::optional>) {
    put(stream, value.has_value());
    if (value)
      put(stream, *value);
  } else if constexpr (isA<T, std::variant>) {
    put(stream, static_cast<std::uint8_t>(value.index()));
    std::visit([&](const auto& held) { put(stream, held); }, value);
  } else if constexpr (isA<T, std::pair>) {
    put(stream, value.first);
    put(stream, value.second);
  } else if constexpr (std::ranges::range<T>) {
    put(stream, value.size());
    for (const auto& item : value)
      put(stream, item);
  } else {
    boost::pfr::for_each_field(value, [&](const auto& member) { put(stream, member); });
  }
}

[[noreturn]] inline void refuse() { fail(ExitStatus::Internal, "a worker's message is malformed"); }

/// `depth` counts the lists around the value.
template <class T>
T take(ByteStream& stream, unsigned depth = 0);

template <class Variant, std::size_t Index = 0>
Variant takeAlternative(ByteStream& stream, std::size_t index, unsigned depth) {
  if constexpr (Index == std::variant_size_v<Variant>)
    refuse();
  else if (index == Index)
    return Variant(std::in_place_index<Index>,
                   take<std::variant_alternative_t<Index, Variant>>(stream, depth));
  else
    return takeAlternative<Variant, Index + 1>(stream, index, depth);
}

/// Grows as bytes arrive, so that a damaged length cannot ask for all memory at once.
template <ByteString T>
T takeBytes(ByteStream& stream) {
  constexpr std::size_t firstPiece = 1 << 16;
  constexpr std::size_t growth = 16;
  const auto size = take<std::size_t>(stream);
  T bytes;
  while (bytes.size() < size) {
    const std::size_t have = bytes.size();
    bytes.resize(std::min(size, std::max(firstPiece, growth * have)));
    stream.read(std::as_writable_bytes(std::span(bytes).subspan(have)));
  }
  return bytes;
}

template <class List>
List takeList(ByteStream& stream, unsigned depth) {
  // Far more than any case has, and far less than fills the stack.
  constexpr unsigned maxDepth = 512;
  if (depth > maxDepth)
    refuse();
  List items;
  for (auto left = take<std::size_t>(stream); left != 0; --left)
    items.insert(items.end(), take<typename List::value_type>(stream, depth + 1));
  return items;
}

template <class T>
T take(ByteStream& stream, unsigned depth) {
  if constexpr (std::is_same_v<T, bool>) {
    return take<std::uint8_t>(stream) != 0;
  } else if constexpr (Scalar<T>) {
    T value{};
    stream.read(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  } else if constexpr (std::is_same_v<T, Blob>) {
    return takeBlob(stream);
  } else if constexpr (ByteString<T>) {
    return takeBytes<T>(stream);
  } else if constexpr (isA<T, std::optional>) {
    return take<bool>(stream) ? T(take<typename T::value_type>(stream, depth)) : std::nullopt;
  } else if constexpr (isA<T, std::variant>) {
    return takeAlternative<T>(stream, take<std::uint8_t>(stream), depth);
  } else if constexpr (isA<T, std::pair>) {
    return T{take<std::remove_const_t<typename T::first_type>>(stream, depth),
             take<typename T::second_type>(stream, depth)};
  } else if constexpr (std::ranges::range<T>) {
    return takeList<T>(stream, depth);
  } else {
    T value{};
    boost::pfr::for_each_field(
        value, [&]<class Member>(Member& member) { member = take<Member>(stream, depth); });
    return value;
  }
}

inline void noteBlob(ByteStream& stream, const Blob& blob) {
  constexpr std::size_t leastWorthSharing = 1 << 16;
  if (blob.size() >= leastWorthSharing)
    stream.blobs.push_back(blob);
}

inline void putBlob(ByteStream& stream, const Blob& blob) {
  put(stream, blob.size());
  if (!blob.isLarge()) {
    const std::size_t index = std::ranges::find(stream.blobs, blob) - stream.blobs.begin();
    put(stream, index);
    if (index == stream.blobs.size()) {
      stream.write(std::as_bytes(blob.bytes()));
      noteBlob(stream, blob);
    }
    return;
  }
  put(stream, blob.file() ? blob.file()->size : 0);
  if (blob.file()) {
    const std::size_t index =
        std::ranges::find(stream.files, blob.file(), &Blob::file) - stream.files.begin();
    put(stream, index);
    if (index == stream.files.size()) {
      stream.writeFile(blob.file()->descriptor);
      stream.files.emplace_back(blob.file());
    }
  }
  put(stream, blob.changes());
  for (const auto& [begin, end] : blob.changes())
    stream.write(std::as_bytes(blob.bytes().subspan(begin, end - begin)));
}

inline Blob takeBlob(ByteStream& stream) {
  const auto size = take<std::size_t>(stream);
  if (size < Blob::largeSize) {
    if (const auto index = take<std::size_t>(stream); index < stream.blobs.size())
      return stream.blobs[index];
    Blob blob = Blob::filled(size, [&](auto bytes) { stream.read(std::as_writable_bytes(bytes)); });
    noteBlob(stream, blob);
    return blob;
  }
  Blob base;
  if (const auto fileSize = take<std::uint64_t>(stream); fileSize != 0) {
    const std::size_t index = std::min(take<std::size_t>(stream), stream.files.size());
    if (index == stream.files.size())
      stream.files.emplace_back(std::make_shared<const MemoryFile>(stream.readFile(), fileSize));
    base = stream.files[index];
  }
  const auto changes = take<ByteRanges>(stream);
  if (size > limits::oneBuffer.most || base.size() > size || alignedTo(changes, 1, size) != changes)
    refuse();
  if (changes.empty() && base.size() == size)
    return base;
  BlobDraft draft(base, size);
  for (const auto& [begin, end] : changes)
    stream.read(std::as_writable_bytes(draft.bytes().subspan(begin, end - begin)));
  return std::move(draft).finish(changes);
}

} // namespace cureduce::wire
