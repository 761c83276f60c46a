// Keeps a case's values in step with edits that change the types of its parameters and globals.
#pragma once

#include "transforms/transform.h"

#include <clang/AST/APValue.h>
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

/// What the compiler worked out for a variable of this type; empty where a case cannot hold it.
std::optional<Value> caseValueOf(const clang::APValue& constant, clang::QualType type);

} // namespace cureduce::transforms
