#include "oracle/evidence/layout.h"

#include "support/shell.h"
#include "toolkit/flags.h"
#include "toolkit/flags/targets.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>

namespace cureduce {
namespace {

constexpr const char* probeName = "cureduce_probe";
constexpr std::uint64_t probeSteps = 100'000'000;
constexpr unsigned hostCompilerSeconds = 120;

/// The size of a type, or the offset of one of its members.
struct Measure {
  std::string type;
  std::string member;
};

struct LayoutDifference {
  Measure measure;
  std::uint64_t onHost = 0;
  std::uint64_t onDevice = 0;
};

std::vector<Measure> measuresOf(const Signature& signature, bool withMembers) {
  const auto holdsData = [&](const Member& member) {
    const Type& type = signature.types[member.type];
    return !member.bitWidth && !type.spelling.ends_with('&') &&
           (type.kind != Type::Kind::Struct || !type.members.empty());
  };
  std::vector<Measure> measures;
  for (const Type& type : signature.types) {
    if (type.members.empty() || llvm::is_contained(type.spelling, '('))
      continue;
    measures.push_back({type.spelling});
    for (const Member& member : llvm::make_filter_range(type.members, holdsData))
      if (withMembers)
        measures.push_back({type.spelling, member.name});
  }
  return measures;
}

/// It measures with pointers, as `sizeof` may be right where the generated code is not.
Case probeFor(const Case& kernelCase, const std::vector<Measure>& measures) {
  std::string text = fmt::format("{}\n__global__ void {}(long long* cureduce_out) {{\n",
                                 kernelCase.source.text, probeName);
  for (const auto& [index, measure] : llvm::enumerate(measures)) {
    const std::string object = fmt::format("(({}*)cureduce_out)", measure.type);
    text +=
        fmt::format("  cureduce_out[{}] = {} - (char*)cureduce_out;\n", index,
                    measure.member.empty() ? fmt::format("(char*)({} + 1)", object)
                                           : fmt::format("&(char&){}->{}", object, measure.member));
  }
  return {.source = Source::verbatim(text + "}\n"),
          .kernel = probeName,
          .compile = kernelCase.compile,
          .arguments = {{"cureduce_out", {Elements{.count = measures.size()}}}}};
}

/// Between Clang, which has the host's rules, and NVIDIA's compiler.
std::optional<LayoutDifference> firstDifference(const Trial& trial, const Build& build,
                                                const std::vector<Measure>& measures) {
  if (measures.empty())
    return std::nullopt;
  const Case probe = probeFor(trial.kernelCase(), measures);
  const Answer<Trial> measured = Trial::start(trial.tools(), probe, probeSteps);
  if (!measured || (*measured).reference().execution.end != End::Finished)
    return std::nullopt;
  const Compilation compilation = (*measured).compile(build, Device::Emulator);
  if (compilation.status != Compilation::Status::Compiled)
    return std::nullopt;
  const Runs runs = (*measured).run(compilation.module, Device::Emulator);
  if (!runs || (*runs).front().execution.end != End::Finished)
    return std::nullopt;

  const auto numberAt = [](const Execution& execution, std::size_t index) {
    return llvm::support::endian::read64le(&execution.buffers.front().bytes()[8 * index]);
  };
  for (const auto& [index, measure] : llvm::enumerate(measures))
    if (LayoutDifference each{measure, numberAt((*measured).reference().execution, index),
                              numberAt((*runs).front().execution, index)};
        each.onHost != each.onDevice)
      return each;
  return std::nullopt;
}

/// Host compilers differ among themselves in rare corners, so nvcc's own is asked too. The
/// assembler makes the test, since NVIDIA's front end would decide a `static_assert` itself.
bool hostCompilerObjects(const Trial& trial, const Build& build, const LayoutDifference& found) {
  if (build.toolkit.nvcc.empty())
    return false;
  const auto& [type, member] = found.measure;
  const std::string source = fmt::format(
      R"({0}
typedef {1} {2}_type;
void {2}() {{
  asm(".if %c0 != {3}\n.error \"{2} objects\"\n.endif" : : "i"({4}({2}_type{5})));
}}
)",
      trial.kernelCase().source.text, type, probeName, found.onHost,
      member.empty() ? "sizeof" : "__builtin_offsetof", member.empty() ? "" : ", " + member);
  std::vector<std::string> command = nvccCommandOf(build.toolkit);
  command.insert(command.end(), {"-c", nvccTargetOption(build.compile), "probe.cu"});
  llvm::append_range(command, nvccOptions(build.compile.flags));
  const Answer<CommandResult> result =
      trial.tools().runScript({{"probe.cu", source}}, shellLine(command), hostCompilerSeconds);
  return result &&
         llvm::StringRef((*result).output).contains(fmt::format(": {} objects", probeName));
}

} // namespace

std::optional<std::string> layoutDifferenceOf(const Trial& trial, const Build& build) {
  // CUDA states that device code has no `long double`.
  if (std::ranges::count(trial.analysis().signature.types, "long double", &Type::spelling) != 0)
    return std::nullopt;
  // A probe that names a private member does not compile.
  for (const bool withMembers : {true, false}) {
    const std::optional<LayoutDifference> found =
        firstDifference(trial, build, measuresOf(trial.analysis().signature, withMembers));
    if (!found)
      continue;
    if (hostCompilerObjects(trial, build, *found))
      return std::nullopt;
    const auto& [type, member] = found->measure;
    return member.empty()
               ? fmt::format("`{}` has {} bytes on the host, and {} in NVIDIA's code", type,
                             found->onHost, found->onDevice)
               : fmt::format("`{}::{}` is at byte {} on the host, and at byte {} in NVIDIA's code",
                             type, member, found->onHost, found->onDevice);
  }
  return std::nullopt;
}

} // namespace cureduce
