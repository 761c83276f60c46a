// What help and the manual page say about the program as a whole.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace cureduce::cli {

/// A term, and what it means.
using Explained = std::pair<std::string_view, std::string_view>;

inline constexpr std::array usageExamples{
    Explained{"cureduce reduce main.cu", "Find the launch that goes wrong, and reduce it"},
    Explained{"cureduce init kernel.cu", "Describe one launch in case.toml"},
    Explained{"cureduce check case.toml", "Say whose fault it is"},
    Explained{"cureduce queue add bugs/", "Put many cases on the queue, for `queue run`"}};

inline constexpr std::array exitStatuses{
    Explained{"0", "Done; for check, the verdict is agrees"},
    Explained{"1", "check: any other verdict; reduce, ticket, capture: the failure does not show; "
                   "explain: no element is wrong; run: the kernel does not finish; queue run: "
                   "there are new bugs"},
    Explained{"2", "Bad input or usage"},
    Explained{"3", "The machine lacks something, such as a toolkit, a GPU or disk space"},
    Explained{"4", "An internal error"},
    Explained{"130", "Interrupted"}};

inline constexpr std::array environmentVariables{
    Explained{"CUDA_HOME, CUDA_PATH",
              "The default toolkit. Next come the root of the nvcc on the PATH, /usr/local/cuda, "
              "and what cureduce-install-toolkit has installed"},
    Explained{"CUDA_VISIBLE_DEVICES", "The first visible GPU is the one that is used"},
    Explained{"XDG_STATE_HOME", "Holds cureduce/history.db; by default ~/.local/state"},
    Explained{"XDG_DATA_HOME", "Holds what `toolkits add` has fetched; by default ~/.local/share"},
    Explained{"TMPDIR", "Holds temporary files; by default /tmp"}};

} // namespace cureduce::cli
