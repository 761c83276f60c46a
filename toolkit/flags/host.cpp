#include "toolkit/flags/host.h"

#include "toolkit/flags/table.h"
#include "toolkit/toolkit_parts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace cureduce {
namespace {

constexpr llvm::StringLiteral hostPrefix = "-Xcompiler=";

/// The host compiler's options for the preprocessor, each with nvcc's.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> preprocessorOptions[] = {
    {"-D", "-D"},
    {"-U", "-U"},
    {"-I", "-I"},
    {"-iquote", "-I"},
    {"-isystem", "-isystem="},
    {"-idirafter", "-isystem="},
    {"-include", "-include="}};

bool changesMacros(llvm::StringRef word) {
  static const llvm::Regex pattern(
      "^-(O([0-9sgz]|fast)?|pthread|m[-a-z0-9.]+(=[-a-z0-9.+]+)?|f(no-)?(openmp|openacc|fast-math|"
      "finite-math-only|unsafe-math-optimizations|math-errno|pic|PIC|pie|PIE|exceptions|rtti|"
      "inline|(un)?signed-char|stack-protector[-a-z]*|sanitize=[a-z]+))$");
  return pattern.match(word) && word != "-mllvm";
}

} // namespace

bool looksLikeHostFlag(std::string_view word) {
  static const llvm::Regex shape(
      "^-(-?W|[fmO].|g([0-9z]|gdb|dwarf|line|split|no-)|i(quote|dirafter)|"
      "(pthread|pipe|pie|no-pie|rdynamic)$|pedantic|static|-param)");
  const auto [name, value] = llvm::StringRef(word).split('=');
  const auto isMisspelt = [&](const FlagOption& option) {
    const llvm::StringRef known = llvm::StringRef(option.name).ltrim('-');
    return known.size() >= 10 && name.ltrim('-').edit_distance(known) <= 2;
  };
  return shape.match(word) && value != "true" && value != "false" &&
         llvm::none_of(flagOptions(), isMisspelt);
}

Flags visibleToDeviceCode(const std::vector<std::string>& hostWords) {
  Flags flags;
  for (auto word = hostWords.begin(); word != hostWords.end(); ++word) {
    const auto* option = llvm::find_if(
        preprocessorOptions, [&](const auto& names) { return word->starts_with(names.first); });
    if (option == std::end(preprocessorOptions)) {
      if (changesMacros(*word))
        flags.push_back(hostPrefix.str() + *word);
    } else if (*word != option->first) {
      flags.push_back(option->second.str() + word->substr(option->first.size()));
    } else if (std::next(word) != hostWords.end()) {
      flags.push_back(option->second.str() + *++word);
    }
  }
  return flags;
}

std::vector<std::string> hostSwitchesIn(const Flags& flags) {
  std::vector<std::string> switches;
  for (llvm::StringRef flag : flags)
    if (flag.consume_front(hostPrefix) && changesMacros(flag))
      switches.push_back(flag.str());
  // nvcc puts its own level last, and passes none for -O0.
  for (const std::string& flag : flags)
    if (flag.starts_with("-O") && flag != "-O0" && changesMacros(flag))
      switches.push_back(flag);
  return switches;
}

std::optional<fs::path> hostCompilerOf(const Flags& flags) {
  fs::path program = "gcc";
  std::error_code absent;
  for (llvm::StringRef flag : flags)
    if (flag.consume_front("-ccbin="))
      program = fs::is_directory(flag.str(), absent) ? fs::path(flag.str()) / "gcc"
                                                     : fs::path(flag.str());
  if (!program.has_parent_path())
    return programOnPath(program.native());
  return fs::is_regular_file(program, absent) ? std::optional(program) : std::nullopt;
}

Flags takeHostCompilerFlags(Flags& flags) {
  const auto choosesCompiler = [](const std::string& flag) {
    return hasUse(flag, FlagOption::Use::HostCompiler);
  };
  Flags taken;
  llvm::copy_if(flags, std::back_inserter(taken), choosesCompiler);
  std::erase_if(flags, choosesCompiler);
  return taken;
}

} // namespace cureduce
