// The ways in which a case file gives the bytes of a whole buffer or array.
#pragma once

#include "kernel/case_file/toml_entry.h"
#include "kernel/values/element_types.h"

namespace cureduce {

/// Sets `elements.raw`, and for untyped memory the `type` that an .npy file names.
void readFileContent(const Entry& file, std::span<const Type> types, const Type& holder,
                     Elements& elements);

/// The file holds the bytes of the ranges, one after another. All others are zero.
Blob readSparseFile(const Entry& file, const Entry& ranges, const Extent& extent);

/// `fill = 1` or `fill = "iota"`.
Blob readFill(const Entry& fill, std::span<const Type> types, const Extent& extent);
Blob readRandom(const Entry& random, std::span<const Type> types, const Extent& extent);
/// A flat list of numbers, for elements that each hold several.
Blob readFlatList(const Entry& list, std::span<const Type> types, TypeId element);

} // namespace cureduce
