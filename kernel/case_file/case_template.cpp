#include "kernel/case_file/case_template.h"

#include "kernel/case_file/number_syntax.h"
#include "kernel/case_file/settings_reader.h"
#include "kernel/values/element_types.h"
#include "kernel/values/raw_bytes.h"
#include "support/limits.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

using Kind = Type::Kind;

constexpr std::string_view layout =
    R"(# The launch, sizes and values below are stand-ins: put in those of the launch that goes wrong.
source = {source}
kernel = {kernel}

[launch]
grid = 1                # blocks: a number, or [x, y, z]
block = {threads:<15} # threads in each
shared_bytes = 0        # dynamic shared memory
cooperative = false

[compile]
compiler = {compiler:<12} # {compilers}
{arch:<23} # without it, {usualArch}
flags = [{flags}]

# A pointer takes "null", {{ within = "other", offset = 16 }} (in bytes), or a buffer:
#   {{ count = 64 }}                  zeros
#   {{ values = [1, -2, 1] }}
#   {{ file = "data.bin" }}           raw little-endian bytes, or .npy
#   {{ count = 64, fill = 1 }}        or fill = "iota"
#   {{ count = 64, random = {{ seed = 1, min = -5, max = 5 }} }}
[args]
{arguments}{globals}
[oracle]
kind = "reference"      # or "differential", "compiler-crash", "script", "undefined"
)";

constexpr std::uint64_t standInCount = 1024;
constexpr std::uint64_t standInBytes = 1 << 20;
/// In structs. Where many types point to each other, the ways to a buffer are too many to list.
constexpr std::size_t deepestBuffer = 3;
constexpr std::size_t commentColumn = 32;

std::uint32_t standInThreads(const Signature& signature) {
  constexpr std::uint32_t oneWarp = 32;
  return std::min(oneWarp, signature.blockLimit.value_or(oneWarp));
}

class StandIns {
public:
  explicit StandIns(std::span<const Type> types) : types_(types) {}

  /// TOML cannot wrap a table in braces, so a struct has a line for each member.
  std::string linesFor(const Variable& variable, std::string_view prefix = "") {
    const Type& type = types_[variable.type];
    const std::string key = std::string(prefix) + tomlKey(variable.name);
    const Slot whole{variable.type};
    if (isRawBytes(type))
      return fmt::format(
          "{0}.bytes = \"{1}\"\n# {0}.pointers.0 = {{ count = 64 }}  # a pointer at byte 0\n", key,
          std::string(2 * type.size, '0'));
    const std::vector<const Member*> members = distinctMembersOf(types_, type);
    if (members.empty())
      return lineFor(key, whole);
    std::string lines;
    enclosing_.push_back(variable.type);
    for (const Member* member : members)
      lines += lineFor(key + ".fields." + tomlKey(member->name), whole.member(*member));
    enclosing_.pop_back();
    return lines;
  }

private:
  std::string lineFor(const std::string& key, const Slot& slot) {
    return fmt::format("{:<{}} # {}\n", key + " = " + valueFor(slot), commentColumn - 1,
                       describe(types_[slot.type]));
  }

  std::string valueFor(const Slot& slot) {
    const Type& type = types_[slot.type];
    if (type.kind == Kind::Pointer)
      return bufferFor(type);
    if (type.kind == Kind::Array)
      return fmt::format("{{ values = [{}] }}", type.count == 0 ? "" : valueFor({type.element}));
    if (type.kind == Kind::Struct)
      return fieldsFor(slot);
    const Scalar scalar = scalarAt(types_, slot);
    // Unlike 0, a count of 1 lets the kernel do something, and can be divided by.
    const Integer number = type.enumerators.empty() ? 1 : type.enumerators.front().value;
    return writeNumber(bitsOf(scalar, number), scalar, type);
  }

  std::string fieldsFor(const Slot& slot) {
    std::vector<std::string> members;
    enclosing_.push_back(slot.type);
    for (const Member* member : distinctMembersOf(types_, types_[slot.type]))
      members.push_back(tomlKey(member->name) + " = " + valueFor(slot.member(*member)));
    enclosing_.pop_back();
    return members.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(members, ", "));
  }

  std::string bufferFor(const Type& pointer) {
    const Type& element = types_[pointer.element];
    const bool isFunction = element.kind == Kind::Void && element.spelling.ends_with(")");
    if (isFunction || llvm::is_contained(enclosing_, pointer.element) ||
        enclosing_.size() > deepestBuffer)
      return "\"null\"";
    if (element.size == 0 || element.size > limits::elementBytes.most)
      return fmt::format("{{ type = \"uint8\", count = {} }}", standInCount);
    if (holdsPointers(types_, pointer.element))
      return fmt::format("{{ values = [{}] }}", valueFor({pointer.element}));
    return fmt::format("{{ count = {} }}",
                       std::clamp<std::uint64_t>(standInBytes / element.size, 1, standInCount));
  }

  std::string describe(const Type& type) const {
    std::vector<std::string> parts;
    parts.reserve(type.members.size() + type.enumerators.size());
    for (const Member& member : type.members)
      parts.push_back(types_[member.type].spelling + " " + member.name);
    for (const Type::Constant& constant : type.enumerators)
      parts.push_back(constant.name);
    return parts.empty() ? type.spelling
                         : fmt::format("{}: {}", type.spelling, fmt::join(parts, ", "));
  }

  std::span<const Type> types_;
  /// The structs that are being written, as one may point to its own type.
  std::vector<TypeId> enclosing_;
};

} // namespace

std::string caseTemplate(const Signature& signature, const std::string& source,
                         const Compile& compile) {
  StandIns standIns(signature.types);
  std::string arguments;
  for (const Variable& parameter : signature.parameters)
    arguments += standIns.linesFor(parameter);
  std::string globals;
  if (!signature.globals.empty())
    globals =
        "\n# A global without a value here keeps the one that the source gives it.\n[globals]\n";
  for (const Variable& global : signature.globals)
    globals += standIns.linesFor(global, "# ");
  std::vector<std::string> flags = compile.flags;
  std::ranges::transform(flags, flags.begin(), tomlString);

  return fmt::format(layout, fmt::arg("source", tomlString(source)),
                     fmt::arg("kernel", tomlString(signature.kernel)),
                     fmt::arg("threads", standInThreads(signature)),
                     fmt::arg("compiler", tomlString(nameOf(compile.compiler))),
                     fmt::arg("arch", compile.arch.empty() ? "# arch = \"sm_90\""
                                                           : "arch = " + tomlString(compile.arch)),
                     fmt::arg("compilers", compile.isPtx() ? "the flags go to ptxas"
                                                           : R"("auto", "nvrtc" or "nvcc")"),
                     fmt::arg("usualArch", compile.isPtx() ? "that of .target" : "the GPU's own"),
                     fmt::arg("flags", fmt::to_string(fmt::join(flags, ", "))),
                     fmt::arg("arguments", arguments), fmt::arg("globals", globals));
}

bool hasStandInLaunch(std::string_view text, const Launch& launch, const Signature& signature) {
  return launch == Launch{.block = {standInThreads(signature)}} &&
         text.find(layout.substr(0, layout.find('\n'))) != std::string_view::npos;
}

} // namespace cureduce
