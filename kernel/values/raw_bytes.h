// A parameter of a PTX kernel that is given as bytes, with pointers at some offsets. It is a struct
// of those pointers, each named by its offset, and of the arrays of bytes between them.
#pragma once

#include "kernel/case/signature.h"
#include "kernel/case/value.h"

namespace cureduce {

bool isRawBytes(const Type& type);

/// Adds such a type, with a pointer for each member that is named by an offset, or a tensor map
/// where that member has fields. One that does not fit, or overlaps the one before it, is left out.
TypeId addRawBytes(std::vector<Type>& types, std::uint64_t size, std::uint64_t alignment,
                   const Fields& shape);
/// Adds `void*`, or an array of bytes.
TypeId addPointerType(std::vector<Type>& types);
TypeId addByteArray(std::vector<Type>& types, std::uint64_t size, std::uint64_t alignment = 1);

} // namespace cureduce
