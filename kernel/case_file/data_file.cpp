#include "kernel/case_file/data_file.h"

#include "support/error.h"
#include "support/limits.h"

#include <algorithm>
#include <fstream>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

using llvm::StringRef;

constexpr std::string_view npyMagic = "\x93NUMPY";
constexpr std::uint32_t maxHeaderBytes = 1 << 16;
/// As in NumPy.
constexpr std::size_t maxDimensions = 64;

/// Formats that wrap arrays. Nobody who names such a file means its own bytes.
constexpr std::array containerExtensions{".npz",    ".pt", ".pth",  ".safetensors", ".pkl",
                                         ".pickle", ".h5", ".hdf5", ".mat"};

struct NpyHeader {
  std::string type;
  /// Of one number; a complex element has two. 0 for records.
  std::uint64_t numberSize = 0;
  std::uint64_t elementSize = 0;
  bool bigEndian = false;
  bool fortranOrder = false;
  std::vector<std::uint64_t> shape;
};

Bytes take(std::istream& in, std::uint64_t size) {
  Bytes bytes(size);
  in.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size));
  bytes.resize(in.gcount());
  return bytes;
}

/// The value of one key of the header.
class Field {
public:
  Field(std::string_view key, std::string_view valuePattern)
      : key_(key), pattern_(fmt::format(R"(['"]{}['"] *: *({}))", key, valuePattern)) {}

  StringRef in(StringRef header) const {
    llvm::SmallVector<StringRef> groups;
    if (!pattern_.match(header, &groups))
      fail(ExitStatus::BadInput, "its .npy header is damaged: it has no '{}'", key_);
    return groups[1];
  }

private:
  std::string_view key_;
  llvm::Regex pattern_;
};

/// Such as `<f4`, or a list of fields.
void parseDescriptor(StringRef descriptor, NpyHeader& header) {
  static const std::map<char, std::string> families{{'b', "bool"},  {'i', "int"},   {'u', "uint"},
                                                    {'f', "float"}, {'c', "float"}, {'V', ""}};
  if (descriptor.starts_with("[")) {
    if (descriptor.contains("'>") || descriptor.contains("|O"))
      fail(ExitStatus::BadInput, "records must be little-endian and hold only numbers");
    return;
  }
  header.bigEndian = descriptor.starts_with(">");
  const StringRef code = descriptor.ltrim("<>|=");
  const auto family = code.empty() ? families.end() : families.find(code.front());
  if (family == families.end() || code.drop_front().getAsInteger(10, header.elementSize) ||
      header.elementSize == 0 || (family->first == 'b' && header.elementSize != 1))
    fail(ExitStatus::BadInput, "its dtype '{}' is not a type of number", descriptor.str());
  if (family->second.empty())
    return;
  header.numberSize = header.elementSize / (family->first == 'c' ? 2 : 1);
  header.type =
      family->second + (family->first == 'b' ? "" : std::to_string(header.numberSize * 8));
}

/// A Python dictionary, after the magic, the version and its length.
std::string readHeaderText(std::istream& in) {
  const Bytes start = take(in, npyMagic.size() + 2);
  if (start.size() != npyMagic.size() + 2 || !asText(start).starts_with(npyMagic))
    fail(ExitStatus::BadInput, "it is not an .npy file; name raw bytes .bin");
  const unsigned version = start[npyMagic.size()];
  if (version < 1 || version > 3)
    fail(ExitStatus::BadInput, "version {} of the .npy format is not supported", version);
  std::uint32_t length = 0;
  in.read(reinterpret_cast<char*>(&length), version == 1 ? 2 : 4);
  if (length > maxHeaderBytes)
    fail(ExitStatus::BadInput, "its .npy header is longer than {} KiB", maxHeaderBytes >> 10);
  const Bytes text = take(in, length);
  if (!in)
    fail(ExitStatus::BadInput, "it ends within its .npy header");
  return std::string(asText(text));
}

NpyHeader parseHeader(StringRef text) {
  static const Field descriptorField("descr", R"(['"][^'"]*['"]|\[.*])");
  static const Field orderField("fortran_order", "True|False");
  static const Field shapeField("shape", R"(\([0-9L, ]*\))");
  NpyHeader header;
  parseDescriptor(descriptorField.in(text).trim("'\""), header);
  header.fortranOrder = orderField.in(text) == "True";
  const std::string_view shape = shapeField.in(text);
  llvm::SmallVector<StringRef> extents;
  llvm::SplitString(shape, extents, "(), L");
  if (extents.size() > maxDimensions)
    fail(ExitStatus::BadInput, "its shape has more than {} dimensions", maxDimensions);
  for (const StringRef extent : extents)
    if (extent.getAsInteger(10, header.shape.emplace_back()))
      fail(ExitStatus::BadInput, "its shape {} is too large", shape);
  return header;
}

Bytes inRowOrder(const Bytes& columns, const std::vector<std::uint64_t>& shape,
                 std::uint64_t count) {
  const std::uint64_t size = columns.size() / count;
  Bytes rows(columns.size());
  for (std::uint64_t from = 0; from < count; ++from) {
    std::uint64_t to = 0;
    std::uint64_t rest = from;
    for (const std::uint64_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::copy_n(&columns[from * size], size, &rows[to * size]);
  }
  return rows;
}

DataFile readNpy(std::istream& in, std::uint64_t fileSize) {
  const NpyHeader header = parseHeader(readHeaderText(in));
  std::uint64_t count = 1;
  for (const std::uint64_t extent : header.shape)
    count = llvm::SaturatingMultiply(count, extent);
  Bytes bytes = take(in, fileSize - std::min<std::uint64_t>(in.tellg(), fileSize));
  const std::uint64_t size =
      header.elementSize != 0 || count == 0 ? header.elementSize : bytes.size() / count;
  if (bytes.size() != llvm::SaturatingMultiply(count, size))
    fail(ExitStatus::BadInput, "its header promises {} elements, but {} bytes follow", count,
         bytes.size());

  if (header.bigEndian && header.numberSize > 1)
    for (std::uint64_t at = 0; at + header.numberSize <= bytes.size(); at += header.numberSize)
      std::ranges::reverse(std::span(bytes).subspan(at, header.numberSize));
  if (header.fortranOrder && !bytes.empty())
    bytes = inRowOrder(bytes, header.shape, count);
  return {std::move(bytes), header.type,
          count == 0 || header.shape.empty() ? 1 : count / header.shape.back()};
}

} // namespace

std::string npyFileOf(char family, unsigned numberBytes, std::uint64_t rows, std::uint64_t columns,
                      const Bytes& bytes) {
  // With the ten bytes before it, the header fills 128, as NumPy wants its data aligned.
  constexpr char headerBytes = 118;
  const std::string header =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},{})}}", family,
                  numberBytes, rows, columns == 1 ? "" : std::to_string(columns));
  return fmt::format("{}{}{:<{}}\n{}", npyMagic, std::string{1, 0, headerBytes, 0}, header,
                     headerBytes - 1, asText(bytes));
}

DataFile readDataFile(const fs::path& path) {
  std::error_code problem;
  const std::uint64_t size = fs::file_size(path, problem);
  std::ifstream in;
  if (!problem)
    in.open(path, std::ios::binary);
  if (!in.is_open())
    fail(ExitStatus::BadInput, "cannot read {}: {}", path.string(),
         problem ? problem.message() : std::strerror(errno));
  limits::oneBuffer.enforce(size, path.string());

  const std::string extension = StringRef(path.extension().native()).lower();
  const bool isNpy = asText(take(in, npyMagic.size())) == npyMagic || extension == ".npy";
  if (!isNpy && llvm::is_contained(containerExtensions, extension))
    fail(ExitStatus::BadInput,
         "{}: the arrays in a {} file cannot be read; save the one you need with numpy.save, or "
         "name raw bytes .bin",
         path.string(), extension);
  in.clear();
  in.seekg(0);
  try {
    return isNpy ? readNpy(in, size) : DataFile{take(in, size)};
  } catch (const Error& error) {
    fail(error.status(), "{}: {}", path.string(), error.what());
  }
}

} // namespace cureduce
