// Finds the PTX of a running kernel, and the ptxas and the flags that made its machine code.
//
// A program that loads PTX or a fat binary shows its PTX. One that loads a cubin does not, so the
// candidates come from beside the cubin's file, from the program's memory, and from the cubin's
// debug data. Several may have the kernel's name, as after autotuning. The right one is the one
// that some ptxas of the program's packages turns into the very machine code of the cubin.
#pragma once

#include "capture/binaries.h"
#include "capture/held_launch.h"
#include "workers/workers.h"

namespace cureduce::capture {

using Note = std::function<void(const std::string&)>;

struct FoundPtx {
  std::string text;
  Compile compile;
};

class PtxFinder {
public:
  PtxFinder(Workers& workers, Note note) : workers_(workers), note_(std::move(note)) {}

  /// Throws `BadInput` where there is none.
  FoundPtx find(const HeldLaunch& launch);

private:
  using Texts = std::vector<std::string>;

  FoundPtx inFatBinary(const HeldLaunch& launch, const std::string& image);
  FoundPtx behindCubin(const HeldLaunch& launch, const LoadedImage& image);
  /// The first of the texts that gives the cubin's code, with the settings that do so.
  std::optional<FoundPtx> match(const HeldLaunch& launch, const Cubin& cubin, const Texts& texts);
  /// Those of the cubin's release, if it names one.
  std::vector<std::string> assemblersFor(const HeldLaunch& launch, const Cubin& cubin);
  const std::string& codeOf(const FoundPtx& ptx, const std::string& kernel);

  Workers& workers_;
  const Note note_;
  /// From the latest search of a process's memory.
  Texts inMemory_;
  /// By the path of each ptxas.
  std::map<std::string, std::string> releases_;
  /// By a digest of the PTX, the settings and the kernel.
  std::map<std::string, std::string> codes_;
};

} // namespace cureduce::capture
