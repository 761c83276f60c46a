// Reads the values of a case file, by the types that they are for.
#pragma once

#include "kernel/case_file/toml_entry.h"
#include "kernel/values/element_types.h"
#include "kernel/values/scalars.h"

#include <map>

namespace cureduce {

class ValueReader {
public:
  /// A reader of `Sizes` leaves out what `fill`, `random` and `file` give. So it finds buffers that
  /// are too large together, before any is made.
  enum class Reads { Sizes, All };

  explicit ValueReader(const Signature& signature, Reads reads = Reads::All);

  Value read(const Entry& entry, const Variable& variable);

  /// The first few members of structs that were given no value.
  const std::vector<std::string>& leftOut() const { return leftOut_; }

  /// Once all values are read, checks that each `within` leads into a buffer.
  void checkPointers() const;
  bool hasBuffer(const std::string& written) const { return buffers_.contains(byName(written)); }
  /// The name of a buffer that has been read; `written` may start with a position, as `arg0.rows`.
  std::string bufferNamed(const Entry& entry, const std::string& written) const;
  /// The whole content of that buffer, from a file's name or in any form of a buffer.
  Blob readContent(const Entry& entry, const std::string& buffer);

private:
  struct Pointer {
    const Entry* entry = nullptr;
    Within within;
  };

  Value read(const Entry& entry, const Slot& slot, const std::string& name);
  Value readPointer(const Entry& entry, const Type& pointer, const std::string& name);
  Value readDescriptor(const Entry& entry, std::string_view key, const Slot& slot,
                       const std::string& name);
  Value readSingle(const Entry& entry, TypeId type, const std::string& name);
  Fields readFields(const Entry& entry, const Slot& slot, const std::string& name);
  Fields readRawBytes(const Entry& entry, const Type& type, const std::string& name);
  Elements readElements(const Entry& entry, const Type& holder, const std::string& name);
  void readItems(const Entry& list, const Type& holder, const std::string& name,
                 Elements& elements);
  void noteLeftOut(const Fields& given, const Type& record, const std::string& name);
  void addBytes(const Entry& entry, std::uint64_t bytes);
  std::string byName(const std::string& written) const;

  Reads reads_;
  std::vector<Type> types_;
  std::vector<Variable> parameters_;
  std::map<std::string, Extent> buffers_;
  std::vector<Pointer> pointers_;
  std::vector<std::string> leftOut_;
  std::uint64_t totalBytes_ = 0;
};

/// Which parameter a key stands for: by its name, by its name in PTX, or else by its position, as
/// `arg0`.
std::optional<std::size_t> positionOf(std::string_view key,
                                      const std::vector<Variable>& parameters);

/// Tells only whether the value of a PTX parameter is a pointer, a descriptor, a float, a negative
/// number or bytes, and where those bytes hold pointers.
Value shapeOf(const Entry& entry);

} // namespace cureduce
