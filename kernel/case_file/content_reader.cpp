#include "kernel/case_file/content_reader.h"

#include "kernel/case_file/data_file.h"
#include "kernel/case_file/number_syntax.h"
#include "kernel/case_file/settings_reader.h"
#include "kernel/values/patterns.h"

#include <cmath>
#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

using enum Type::Kind;

/// Whether an array of `stored` has the elements' bytes. Signs may differ, and as NumPy has no
/// bfloat16, 16-bit floats are often saved as integers.
bool holds(const Type& stored, const Scalar& scalar) {
  const auto isWhole = [](Type::Kind kind) {
    return kind == Bool || kind == Signed || kind == Unsigned;
  };
  return stored.size == scalar.size &&
         (stored.kind == scalar.kind || (isWhole(stored.kind) && isWhole(scalar.kind)) ||
          (stored.kind == Unsigned && scalar.size == 2));
}

void checkDtype(const Entry& file, const std::string& dtype, std::span<const Type> types,
                TypeId element) {
  const std::optional<TypeId> stored = typeNamed(types, dtype);
  const bool isBytes = dtype == "uint8" && types[element].kind == Struct;
  const auto fits = [&](const Scalar& scalar) { return stored && holds(types[*stored], scalar); };
  const std::vector<Scalar> scalars = scalarsOf(types, element);
  const auto misfit = std::ranges::find_if_not(scalars, fits);
  if (!isBytes && misfit != scalars.end())
    file.reject("{} holds {}, but the elements are {}{}; convert the array{}", file.text(), dtype,
                types[element].spelling,
                misfit->path.empty()
                    ? ""
                    : fmt::format(", whose {} is {}", misfit->path, types[misfit->type].spelling),
                types[element].size == 1 ? fmt::format(", or add type = \"{}\"", dtype) : "");
}

/// What `compute` gives for each scalar of an element, by the scalar's first bit.
template <class Compute>
auto perScalar(std::span<const Type> types, TypeId element, Compute compute) {
  std::map<std::pair<std::uint64_t, std::uint32_t>, decltype(compute(Scalar{}))> results;
  for (const Scalar& scalar : scalarsOf(types, element))
    if (scalar.kind != Pointer)
      results.emplace(std::pair(scalar.offset, scalar.firstBit), compute(scalar));
  return [results = std::move(results)](const Scalar& scalar) {
    return results.at({scalar.offset, scalar.firstBit});
  };
}

std::pair<Bits, Bits> readBounds(const Entry& random, const Scalar& scalar, const Type& type) {
  const auto [least, greatest] =
      scalar.isFloating() ? std::pair<Integer, Integer>(0, 1) : rangeOf(scalar);
  const auto bound = [&](std::string_view key, Integer otherwise) {
    const Entry* entry = random.find(key);
    const Bits bits =
        entry != nullptr ? readNumber(*entry, scalar, type) : bitsOf(scalar, otherwise);
    if (!std::isfinite(doubleOf(scalar, bits)))
      random.reject("{} must be finite", key);
    return bits;
  };
  const Bits low = bound("min", least);
  const Bits high = bound("max", greatest);
  if (scalar.isFloating() ? doubleOf(scalar, low) > doubleOf(scalar, high)
                          : integerOf(scalar, low) > integerOf(scalar, high))
    random.reject("min, {}, is more than max, {}", textOf(scalar, low), textOf(scalar, high));
  return {low, high};
}

} // namespace

void readFileContent(const Entry& file, std::span<const Type> types, const Type& holder,
                     Elements& elements) {
  const fs::path path = file.path();
  DataFile data = file.blame([&] { return readDataFile(path); });
  if (elements.type.empty() && types[holder.element].size == 0)
    elements.type = data.type;
  elements.raw = Blob(std::move(data.bytes));
  const Extent extent = file.blame([&] { return extentOf(types, holder, elements); });
  if (!data.type.empty())
    checkDtype(file, data.type, types, extent.element);
  // As bytes, a text may be just what the kernel is to read.
  if (extent.elementSize > 1 && llvm::is_contained({".csv", ".tsv", ".txt", ".json", ".npz", ".pt"},
                                                   path.extension().string()))
    file.reject(
        "{} would be read as raw bytes; save the numbers as .npy or .bin, or list them in 'values'",
        file.text());

  const std::string& spelling = types[extent.element].spelling;
  if (elements.raw.size() % extent.elementSize != 0)
    file.reject("{} holds {} bytes, which is no multiple of the {} bytes of {}", file.text(),
                elements.raw.size(), extent.elementSize, spelling);
  const std::uint64_t count = elements.count.value_or(extent.count);
  if (elements.raw.size() != count * extent.elementSize)
    file.reject("{} holds {} elements of {}, but {} are needed", file.text(),
                elements.raw.size() / extent.elementSize, spelling, count);
}

Blob readSparseFile(const Entry& file, const Entry& ranges, const Extent& extent) {
  const ByteRanges places = readByteRanges(ranges);
  if (!places.empty() && places.back().second > extent.bytes())
    ranges.reject("the buffer has only {} bytes", extent.bytes());
  const Bytes bytes = file.blame([&] { return readDataFile(file.path()); }).bytes;
  if (bytes.size() != bytesIn(places))
    file.reject("{} holds {} bytes, but the ranges have {}", file.text(), bytes.size(),
                bytesIn(places));
  BlobDraft draft({}, extent.bytes());
  for (std::uint64_t taken = 0; const auto& [begin, end] : places)
    std::copy_n(bytes.begin() + std::exchange(taken, taken + end - begin), end - begin,
                draft.bytes().begin() + begin);
  return std::move(draft).finish(places);
}

Blob readFill(const Entry& fill, std::span<const Type> types, const Extent& extent) {
  if (const auto* text = fill.as<std::string>(); text != nullptr && *text == "iota")
    return patterned(types, extent, iota);
  const auto number = perScalar(types, extent.element, [&](const Scalar& scalar) {
    return readNumber(fill, scalar, types[scalar.type]);
  });
  return patterned(types, extent,
                   [&](const Scalar& scalar, std::uint64_t) { return number(scalar); });
}

Blob readRandom(const Entry& random, std::span<const Type> types, const Extent& extent) {
  random.allowOnly({"seed", "min", "max"});
  const Entry* seedEntry = random.find("seed");
  const std::uint64_t seed = seedEntry != nullptr ? seedEntry->integer(INT64_MIN) : 0;
  const auto bounds = perScalar(types, extent.element, [&](const Scalar& scalar) {
    return readBounds(random, scalar, types[scalar.type]);
  });
  return patterned(types, extent, [&](const Scalar& scalar, std::uint64_t index) {
    const auto [least, greatest] = bounds(scalar);
    return randomBetween(scalar, least, greatest, seed, index);
  });
}

Blob readFlatList(const Entry& list, std::span<const Type> types, TypeId element) {
  const std::vector<Scalar> scalars = scalarsOf(types, element);
  const std::span<const Entry> numbers = list.items();
  if (scalars.empty() || std::ranges::count(scalars, Pointer, &Scalar::kind) != 0)
    numbers.front().rejectAsNot(
        fmt::format("a table with the members of {}", types[element].spelling));
  if (numbers.size() % scalars.size() != 0)
    list.reject("each {} takes {} numbers, and {} is no multiple of that", types[element].spelling,
                scalars.size(), numbers.size());
  return patterned(types, {element, numbers.size() / scalars.size(), types[element].size},
                   [&](const Scalar& scalar, std::uint64_t index) {
                     return readNumber(numbers[index], scalar, types[scalar.type]);
                   });
}

} // namespace cureduce
