// A buffer's data in a file of raw bytes, or in NumPy's .npy.
#pragma once

#include "support/bytes.h"
#include "support/files.h"

namespace cureduce {

struct DataFile {
  /// Little-endian, with the last index running fastest.
  Bytes bytes;
  /// The element type that an .npy file names, such as "float32". Empty for raw bytes and records.
  std::string type;
  /// The product of all dimensions of an .npy file but the last.
  std::uint64_t rows = 1;
};

/// Throws `BadInput` for a file that is missing, damaged or longer than `limits::oneBuffer`.
DataFile readDataFile(const fs::path& path);

/// An .npy file of `rows` by `columns` numbers; with one column, of one dimension. `family` is
/// NumPy's letter.
std::string npyFileOf(char family, unsigned numberBytes, std::uint64_t rows, std::uint64_t columns,
                      const Bytes& bytes);

} // namespace cureduce
