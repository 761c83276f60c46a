#include "oracle/evidence/answer_command.h"

#include "kernel/case_file/data_file.h"
#include "kernel/values/element_types.h"
#include "kernel/values/scalars.h"
#include "support/command.h"
#include "support/error.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace cureduce {
namespace {

constexpr unsigned defaultAnswerSeconds = 300;

/// NumPy has no bfloat16, so such a buffer is given as float32, which holds it exactly.
Scalar numpyScalarFor(const Scalar& scalar) {
  return scalar.kind == Type::Kind::BFloat16
             ? Scalar{.kind = Type::Kind::Float, .size = 4, .width = 32}
             : scalar;
}

Bytes converted(std::span<const std::uint8_t> bytes, const Scalar& from, const Scalar& to) {
  Bytes result(bytes.size() / from.size * to.size);
  for (std::size_t index = 0; index < bytes.size() / from.size; ++index) {
    const Bits bits = load(from, bytes.subspan(index * from.size));
    store(to,
          from.isFloating() ? bitsOf(to, doubleOf(from, bits)) : bitsOf(to, integerOf(from, bits)),
          std::span(result).subspan(index * to.size));
  }
  return result;
}

/// The one type of all numbers in an element, where they leave no gap; else bytes.
Scalar numberIn(const Inputs& inputs, const Region& buffer) {
  const std::vector<Scalar> scalars = scalarsOf(inputs.types, buffer.type);
  const bool isUniform =
      !scalars.empty() && scalars[0].size <= 8 &&
      scalars.size() * scalars[0].size == inputs.types[buffer.type].size &&
      llvm::all_of(scalars, [&](const Scalar& scalar) {
        return scalar.kind == scalars[0].kind && scalar.width == 8 * scalars[0].size;
      });
  return isUniform
             ? Scalar{.kind = scalars[0].kind, .size = scalars[0].size, .width = scalars[0].width}
             : Scalar{.size = 1, .width = 8};
}

std::string npyOf(const Inputs& inputs, const Region& buffer) {
  const Scalar own = numberIn(inputs, buffer);
  const Scalar number = numpyScalarFor(own);
  Bytes bytes = buffer.content.copy();
  bytes.resize(buffer.size);
  const std::uint64_t elementBytes = inputs.types[buffer.type].size;
  return npyFileOf(number.isFloating()                 ? 'f'
                   : number.kind == Type::Kind::Signed ? 'i'
                                                       : 'u',
                   number.size, buffer.size / elementBytes, elementBytes / own.size,
                   number.kind == own.kind ? bytes : converted(bytes, own, number));
}

/// Pointers are left out.
nlohmann::json argumentsOf(const Inputs& inputs) {
  const auto& [grid, block] = std::tie(inputs.launch.grid, inputs.launch.block);
  nlohmann::json all;
  for (const Region& region : llvm::concat<const Region>(inputs.parameters, inputs.globals))
    for (const Scalar& scalar : scalarsOf(inputs.types, region.type)) {
      const Bits bits = load(scalar, region.content.bytes());
      if (scalar.isFloating())
        all[region.name + scalar.path] = doubleOf(scalar, bits);
      else if (scalar.kind == Type::Kind::Signed)
        all[region.name + scalar.path] = std::int64_t(integerOf(scalar, bits));
      else if (scalar.kind != Type::Kind::Pointer)
        all[region.name + scalar.path] = std::uint64_t(bits);
    }
  all["grid"] = {grid.x, grid.y, grid.z};
  all["block"] = {block.x, block.y, block.z};
  return all;
}

/// NumPy widens a type at the least excuse, so numbers are converted to the buffer's own.
AnswerFile answerIn(const fs::path& path, const Inputs& inputs, const Region& buffer) {
  DataFile file = readDataFile(path);
  const Scalar own = numberIn(inputs, buffer);
  const bool holdsBytes = inputs.types[buffer.type].spelling == "byte" ||
                          (own.size == 1 && inputs.types[buffer.type].size > 1);
  if (const std::optional<TypeId> type = typeNamed(inputs.types, file.type); type && !holdsBytes)
    file.bytes = converted(file.bytes, scalarAt(inputs.types, {*type}), own);
  if (file.bytes.size() > buffer.size || file.bytes.size() % inputs.types[buffer.type].size != 0)
    fail(ExitStatus::BadInput, "expected/{} has {} bytes, which do not fit the {} of the buffer",
         path.filename().string(), file.bytes.size(), buffer.size);
  const std::uint64_t rowLength = file.bytes.size() / inputs.types[buffer.type].size / file.rows;
  return {Blob(std::move(file.bytes)), file.rows > 1 && rowLength > 1 ? rowLength : 0};
}

} // namespace

Answer<AnswerFiles> runAnswerCommand(const Oracle& oracle, const Inputs& inputs) try {
  const TemporaryFolder folder;
  const fs::path expected = folder.path() / "expected";
  fs::create_directory(expected);
  writeFile(folder.path() / "args.json", argumentsOf(inputs).dump(2));
  for (const Region& buffer : inputs.buffers)
    writeFile(folder.path() / (buffer.name + ".npy"), npyOf(inputs, buffer));
  const CommandResult result =
      runCommand({"sh", "-c", oracle.expectedCommand}, folder.path(),
                 std::ceil(oracle.timeoutSeconds.value_or(defaultAnswerSeconds)));
  if (result.status != 0)
    fail(ExitStatus::BadInput, "it {}:\n{}",
         result.status < 0 ? "was killed, or ran out of time"
                           : fmt::format("exits with {}", result.status),
         llvm::StringRef(result.output).take_back(2000).trim().str());
  AnswerFiles answers;
  for (const fs::path& path : fs::directory_iterator(expected)) {
    const auto buffer = std::ranges::find(inputs.buffers, path.stem().string(), &Region::name);
    if (buffer == inputs.buffers.end())
      fail(ExitStatus::BadInput, "it writes expected/{}, but the buffers are {}",
           path.filename().string(),
           fmt::join(inputs.buffers | std::views::transform(&Region::name), ", "));
    answers[buffer->name] = answerIn(path, inputs, *buffer);
  }
  if (answers.empty())
    fail(ExitStatus::BadInput, "it writes nothing into expected/");
  return answers;
} catch (const Error& error) {
  if (error.status() != ExitStatus::BadInput)
    throw;
  return NoAnswer{NoAnswer::Kind::Refusal,
                  fmt::format("`expected_command` fails: {}", error.what())};
}

} // namespace cureduce
