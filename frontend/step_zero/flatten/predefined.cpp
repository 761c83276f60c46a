#include "frontend/step_zero/flatten/predefined.h"

#include "frontend/parse/invocation.h"
#include "support/command.h"
#include "toolkit/flags/host.h"
#include "toolkit/flags/targets.h"

namespace cureduce::frontend {
namespace {

using Macros = std::map<std::string, std::string>;

constexpr unsigned secondsForHostCompiler = 60;

// NVRTC has none of the built-in functions that the system's headers expand the last rows to.
const Macros fixedMacros = {
    {"__clang__", ""},
    {"__clang_major__", ""},
    {"__clang_minor__", ""},
    {"__clang_patchlevel__", ""},
    {"__llvm__", ""},
    {"__CUDA__", ""},
    {"__NVPTX__", ""},
    {"CUDA_VERSION", ""},
    {"__CUDACC__", "1"},
    {"__NVCC__", "1"},
    {"__NVCC_DIAG_PRAGMA_SUPPORT__", "1"},
    {"CUDA_DOUBLE_MATH_FUNCTIONS", "1"},
    {"__GNUC__", "12"},
    {"INFINITY", "__builtin_bit_cast(float, 0x7f800000)"},
    {"HUGE_VALF", "__builtin_bit_cast(float, 0x7f800000)"},
    {"HUGE_VAL", "__builtin_bit_cast(double, 0x7ff0000000000000)"},
    {"NAN", "__builtin_bit_cast(float, 0x7fc00000)"},
};

/// Only whole numbers: the other macros spell types and limits, in ways that Clang may not take.
Macros numbersIn(llvm::StringRef definitions) {
  Macros macros;
  for (llvm::StringRef line : llvm::split(definitions, '\n')) {
    const bool defines = line.consume_front("#define ");
    const auto [name, body] = line.split(' ');
    const llvm::StringRef digits = body.rtrim('L');
    if (defines && !name.contains('(') && !digits.empty() && llvm::all_of(digits, llvm::isDigit))
      macros[name.str()] = body;
  }
  return macros;
}

/// Empty where the compiler refuses a word of the command.
Macros macrosOf(std::vector<std::string> command) {
  static std::map<std::vector<std::string>, Macros> answers;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  command.insert(command.end(), {"-E", "-dM", "-x", "c++", "/dev/null"});
  if (!answers.contains(command)) {
    const CommandResult result = runCommand(command, "/", secondsForHostCompiler);
    answers[command] = result.status == 0 ? numbersIn(result.output) : Macros();
  }
  return answers.at(command);
}

Macros hostMacros(const Flags& flags) {
  std::optional<fs::path> compiler = hostCompilerOf(flags);
  if (!compiler)
    compiler = hostCompilerOf({});
  if (!compiler)
    return {};
  std::vector<std::string> switches = hostSwitchesIn(flags);
  llvm::copy_if(flags, std::back_inserter(switches),
                [](llvm::StringRef flag) { return flag.starts_with("-std="); });
  const auto ask = [&] {
    std::vector<std::string> command{*compiler};
    llvm::append_range(command, switches);
    return macrosOf(std::move(command));
  };
  if (Macros macros = ask(); !macros.empty())
    return macros;
  // The flags may come from a machine with another compiler or processor.
  std::erase_if(switches,
                [&](const std::string& word) { return macrosOf({*compiler, word}).empty(); });
  return ask();
}

Macros nvccMacros(const Toolkit& toolkit, const Compile& compile) {
  const llvm::VersionTuple version = compilerVersionOf(toolkit);
  const auto has = [&](std::string_view flag) { return llvm::is_contained(compile.flags, flag); };
  Macros macros = {{"__CUDA_ARCH_LIST__", archListOf(compile)},
                   {"__CUDA_API_VER_MAJOR__", std::to_string(version.getMajor())},
                   {"__CUDA_API_VER_MINOR__", std::to_string(version.getMinor().value_or(0))}};
  for (const auto& [name, isDefined] :
       {std::pair("__CUDACC_DEBUG__", has("-G") && !has("--dopt=on")),
        std::pair("__CUDACC_EWP__", has("--extensible-whole-program")),
        std::pair("CUDA_API_PER_THREAD_DEFAULT_STREAM", has("--default-stream=per-thread")),
        std::pair("__CUDACC_DEVICE_ATOMIC_BUILTINS__", version >= llvm::VersionTuple(12, 8))})
    if (isDefined)
      macros[name] = "1";
  return macros;
}

} // namespace

Predefined predefinedBy(const Toolkit& toolkit, const Compile& compile) {
  Predefined predefined{hostMacros(compile.flags)};
  predefined.knowsHost = !predefined.macros.empty();
  predefined.macros.merge(nvccMacros(toolkit, compile));
  predefined.macros.insert(fixedMacros.begin(), fixedMacros.end());
  // The user's own flags have the last word.
  for (const llvm::StringRef flag : compile.flags)
    if (flag.starts_with("-D") || flag.starts_with("-U"))
      predefined.macros.erase(flag.drop_front(2).split('=').first.str());
  return predefined;
}

} // namespace cureduce::frontend
