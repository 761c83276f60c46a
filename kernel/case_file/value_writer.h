// Writes values as a person would put them in a case file.
#pragma once

#include "kernel/case_file/case_writer.h"
#include "kernel/values/element_types.h"
#include "kernel/values/scalars.h"

namespace cureduce {

class ValueWriter {
public:
  /// Data that is too long to be written out goes into `files`.
  ValueWriter(std::span<const Type> types, Files& files) : types_(types), files_(files) {}

  /// The value must bind to the variable.
  std::string write(const Value& value, const Variable& variable);

  /// Gives the name of the new file, in quotes. Zeros pad the content to `size`.
  std::string addFile(std::string stem, const Blob& content, std::uint64_t size);

private:
  std::string write(const Value& value, const Slot& slot, const std::string& name);
  std::string writeFields(const Fields& fields, const Slot& slot, const std::string& name);
  std::string writeRawBytes(const Fields& fields, const Type& type, const std::string& name);
  std::string writeElements(const Elements& elements, const Type& holder, const std::string& name);
  std::array<std::string, 2> writeSparse(const Blob& content, const std::string& name);
  std::string writeList(std::span<const Value> items, TypeId element, const std::string& name);
  std::optional<std::string> fillOf(const Blob& content, const Extent& extent) const;

  std::span<const Type> types_;
  Files& files_;
};

} // namespace cureduce
