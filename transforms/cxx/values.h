// Keeps a case's values in step with edits that change the types or the names of its parameters.
#pragma once

#include "transforms/transform.h"

#include <functional>

namespace cureduce::transforms {

/// The new value, or nothing to leave it and look at its parts. `path` is its name as a buffer.
using ValueChange = std::function<std::optional<Value>(const Type& type, const Value& value,
                                                       const std::string& path)>;

/// Offers each argument and global to `change`, outer before inner.
void changeValues(const Subject& subject, const ValueChange& change, Edit& edit);

/// Of a struct's value; zero where it names no such member.
Value memberValue(const Signature& signature, const Type& record, const Value& value,
                  std::size_t index);

/// For a struct, by its spelling, that is replaced by one of its members.
void keepOnlyMember(const Subject& subject, std::string_view record, std::size_t index, Edit& edit);

/// Renames a buffer, and those behind its members, among the outputs and in pointers into it.
void renameBuffer(const Subject& subject, const std::string& from, const std::string& to,
                  Edit& edit);

} // namespace cureduce::transforms
