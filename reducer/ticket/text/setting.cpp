#include "kernel/values/decoding.h"
#include "reducer/ticket/text/texts.h"
#include "support/shell.h"
#include "toolkit/flags.h"

#include <fmt/ranges.h>

namespace cureduce {
namespace {

/// Longer buffers, and structs, are left to the program to show.
constexpr std::uint64_t mostElementsShown = 16;

std::string textOf(const Dim3& size) {
  return size.volume() == size.x ? std::to_string(size.x)
                                 : fmt::format("({}, {}, {})", size.x, size.y, size.z);
}

std::string launchText(const Launch& launch) {
  return fmt::format("grid {}, block {}{}{}{}", textOf(launch.grid), textOf(launch.block),
                     launch.cluster == Dim3{} ? "" : ", cluster " + textOf(launch.cluster),
                     launch.sharedBytes == 0
                         ? ""
                         : fmt::format(", {} bytes of dynamic shared memory", launch.sharedBytes),
                     launch.cooperative ? ", cooperative" : "");
}

std::string numberAt(const Inputs& inputs, const Region& region, std::uint64_t index) {
  const Scalar number = scalarAt(inputs.types, Slot().element(inputs.types, region.type, index));
  return textOf(number, load(number, region.content.bytes()));
}

std::string bufferText(const Inputs& inputs, const Region& buffer) {
  const Type& element = inputs.types[buffer.type];
  const std::uint64_t count = buffer.size / std::max<std::uint64_t>(element.size, 1);
  if (count > mostElementsShown || isAggregate(element) || element.kind == Type::Kind::Pointer) {
    const bool isZero = bytesInUse(buffer.content) == 0 && buffer.relocations.empty();
    return fmt::format("{}[{}]{{{}}}", element.spelling, count, isZero ? "" : "...");
  }
  std::vector<std::string> numbers;
  numbers.reserve(count);
  for (std::uint64_t index = 0; index < count; ++index)
    numbers.push_back(numberAt(inputs, buffer, index));
  return fmt::format("{{{}}}", fmt::join(numbers, ", "));
}

std::string argumentText(const Inputs& inputs, const Region& parameter) {
  const Type& type = inputs.types[parameter.type];
  if (isAggregate(type))
    return "{...}";
  if (type.kind != Type::Kind::Pointer)
    return numberAt(inputs, parameter, 0);
  if (parameter.relocations.empty())
    return "nullptr";
  const Relocation& pointer = parameter.relocations.front();
  const Region& buffer = inputs.buffers[pointer.buffer];
  return buffer.name == parameter.name ? bufferText(inputs, buffer)
                                       : fmt::format("(char*){} + {}", buffer.name, pointer.offset);
}

} // namespace

std::vector<Fact> settingOf(const TicketData& data) {
  const Inputs& inputs = data.assessment().analysis.inputs;
  std::vector<std::string> arguments;
  arguments.reserve(inputs.parameters.size());
  for (const Region& parameter : inputs.parameters)
    arguments.push_back(fmt::format("`{} = {}`", parameter.name, argumentText(inputs, parameter)));

  std::vector<Fact> facts;
  if (!arguments.empty())
    facts.emplace_back("Arguments", fmt::to_string(fmt::join(arguments, ", ")));
  facts.emplace_back("Launch", launchText(data.result.launch));
  if (const Flags flags = data.isPtx() ? data.result.compile.flags
                                       : nvccOptions(data.assessment().build.compile.flags);
      !flags.empty())
    facts.emplace_back("Flags", fmt::format("`{}`", shellLine(flags)));
  return facts;
}

} // namespace cureduce
