// A parameter of a PTX kernel that is given as bytes, with pointers at some offsets. It is a struct
// of those pointers, each named by its offset, and of the arrays of bytes between them.
#pragma once

#include "kernel/case/signature.h"
#include "kernel/case/value.h"

#include <set>

namespace cureduce {

bool isRawBytes(const Type& type);

/// Adds such a type. A pointer that does not fit, or that overlaps the one before it, is left out.
TypeId addRawBytes(std::vector<Type>& types, std::uint64_t size, std::uint64_t alignment,
                   const std::set<std::uint64_t>& pointers);
/// Adds `void*`, or an array of bytes.
TypeId addPointerType(std::vector<Type>& types);
TypeId addByteArray(std::vector<Type>& types, std::uint64_t size, std::uint64_t alignment = 1);

/// The offsets of the pointers among the members of such a value.
std::set<std::uint64_t> pointersAmong(const Fields& fields);

} // namespace cureduce
