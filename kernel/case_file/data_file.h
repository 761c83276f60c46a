// Reads a buffer's data from a file of raw bytes, or from NumPy's .npy.
#pragma once

#include "support/bytes.h"
#include "support/files.h"

namespace cureduce {

struct DataFile {
  /// Little-endian, with the last index running fastest.
  Bytes bytes;
  /// The element type that an .npy file names, such as "float32". Empty for raw bytes and records.
  std::string type;
};

/// Throws `BadInput` for a file that is missing, damaged or longer than `limits::bufferBytes`.
DataFile readDataFile(const fs::path& path);

} // namespace cureduce
