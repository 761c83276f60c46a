// The options of nvcc and NVRTC, and what each means for device code.
#pragma once

#include <span>
#include <string_view>

namespace cureduce {

struct FlagOption {
  enum class Takes {
    Nothing,
    /// One value, which overrides an earlier one.
    Value,
    /// Any number of values, one at a time.
    Values,
    Paths,
    /// Another tool's options, between commas or spaces.
    Options,
  };
  enum class Use { Both, NvccOnly, NvrtcOnly, Arch, Host, Ignored, Refused };

  /// The spelling in normalised flags.
  std::string_view name;
  std::string_view alias;
  Takes takes = Takes::Nothing;
  Use use = Use::Ignored;
  /// The values that it takes, between bars; empty where it takes any.
  std::string_view choices;
};

std::span<const FlagOption> flagOptions();

} // namespace cureduce
