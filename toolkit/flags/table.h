// The options of nvcc and NVRTC, and what each means for device code.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cureduce {

struct FlagOption {
  enum class Takes {
    Nothing,
    /// One value, which overrides an earlier one.
    Value,
    /// Any number of these, between commas.
    Macros,
    Paths,
    /// Another tool's options, between commas or spaces.
    Options,
  };
  enum class Use {
    Both,
    NvccOnly,
    NvrtcOnly,
    Arch,
    /// Goes to the host compiler, whose macros device code sees.
    Host,
    /// Says which host compiler that is.
    HostCompiler,
    /// Short for another flag.
    Shorthand,
    /// Hands all flags that nvcc does not know to the host compiler.
    Forward,
    OptionsFile,
    Ignored,
    Refused,
  };

  /// The spelling in normalised flags.
  std::string_view name;
  std::string_view alias;
  Takes takes = Takes::Nothing;
  Use use = Use::Ignored;
  /// The values that it takes, between bars; empty where it takes any. For a shorthand, the flag
  /// that it stands for.
  std::string_view choices;
};

std::span<const FlagOption> flagOptions();

/// One word of a command line.
struct Flag {
  const FlagOption* option = nullptr;
  /// Where the word itself holds it.
  std::optional<std::string> value;
};

/// None where the word is no option of the table.
std::optional<Flag> parseFlag(llvm::StringRef word);

bool hasUse(llvm::StringRef flag, FlagOption::Use use);

} // namespace cureduce
