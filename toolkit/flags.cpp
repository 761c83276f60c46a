#include "toolkit/flags.h"

#include "toolkit/flags/table.h"
#include "toolkit/flags/targets.h"
#include "toolkit/ptxas.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

using llvm::StringRef;
using Takes = FlagOption::Takes;
using Use = FlagOption::Use;

Flags without(std::initializer_list<Use> uses, Flags flags) {
  for (const Use use : uses)
    std::erase_if(flags, [&](const std::string& flag) { return hasUse(flag, use); });
  return flags;
}

/// `-Xcicc` reaches the same switches under their inner names.
bool isFastMath(const std::string& flag) {
  return llvm::is_contained({"--use_fast_math", "--ftz=true", "--prec-div=false",
                             "--prec-sqrt=false", "-Xcicc=-fast-math", "-Xcicc=-ftz=1",
                             "-Xcicc=-prec_div=0", "-Xcicc=-prec_sqrt=0"},
                            flag);
}

} // namespace

void appendFlag(Flags& flags, std::string flag) {
  const FlagOption* option = parseFlag(flag)->option;
  const bool isSingle = option->takes == Takes::Nothing || option->takes == Takes::Value;
  std::erase_if(flags, [&](StringRef earlier) {
    if (option->use == Use::Arch)
      return earlier == flag;
    if (isSingle)
      return option->name == "-O" ? earlier.starts_with("-O")
                                  : earlier.split('=').first == StringRef(option->name);
    return earlier.starts_with("-Xptxas=-O") && flag.starts_with("-Xptxas=-O");
  });
  flags.push_back(std::move(flag));
}

void addFlags(Compile& compile, const std::vector<std::string>& words, const fs::path& folder) {
  for (const std::string& flag :
       compile.isPtx() ? normalizePtxasFlags(words) : normalizeFlags(words, folder)) {
    if (StringRef arch = flag; arch.consume_front(archPrefix)) {
      compile.arch = arch;
      if (!compile.isPtx())
        compile.flags = without({Use::Arch}, std::move(compile.flags));
    } else if (compile.isPtx()) {
      const StringRef option = flag.starts_with("-O") ? "-O" : StringRef(flag).split('=').first;
      std::erase_if(compile.flags, [&](StringRef earlier) { return earlier.starts_with(option); });
      compile.flags.push_back(flag);
    } else {
      appendFlag(compile.flags, flag);
    }
  }
}

Flags withPaths(Flags flags, const std::function<std::string(const fs::path&)>& changed) {
  for (std::string& flag : flags)
    if (const std::optional<std::string> path = pathIn(flag))
      flag = flag.substr(0, flag.size() - path->size()) + changed(*path);
  return flags;
}

std::optional<std::string> pathIn(std::string_view flag) {
  for (const std::string_view prefix : {"-I", "-isystem=", "-include="})
    if (flag.starts_with(prefix))
      return std::string(flag.substr(prefix.size()));
  return std::nullopt;
}

std::string withPlainCommas(std::string_view flag) {
  return llvm::join(llvm::split(flag, "\\,"), ",");
}

Flags nvrtcOptions(const Flags& flags) {
  Flags options = without({Use::NvccOnly, Use::Arch, Use::Host, Use::HostCompiler}, flags);
  for (std::string& option : options) {
    if (StringRef folder = option; folder.consume_front("-isystem="))
      option = "-I" + folder.str();
    else if (option.starts_with("-D"))
      option = withPlainCommas(option);
  }
  return options;
}

Flags nvccOptions(const Flags& flags) {
  return without({Use::NvrtcOnly, Use::Arch, Use::HostCompiler}, flags);
}

bool usesFastMath(const Flags& flags) { return llvm::any_of(flags, isFastMath); }

bool contracts(const Flags& flags) {
  return !llvm::is_contained(flags, "--fmad=false") || llvm::is_contained(flags, "-Xcicc=-fmad=1");
}

Flags withExactMath(Flags flags) {
  std::erase_if(flags, [](const std::string& flag) {
    return isFastMath(flag) || StringRef(flag).contains("-fmad=");
  });
  flags.emplace_back("--fmad=false");
  return flags;
}

} // namespace cureduce
