#include "oracle/emulator/machine/paths.h"

namespace cureduce::emulator {
namespace {

/// Lanes within a call stand, for their caller, at that call.
bool isEarlier(Path first, Path second) {
  while (first.frame != second.frame) {
    Path& deeper = first.frame->depth > second.frame->depth ? first : second;
    deeper.next = deeper.frame->call;
    deeper.frame = deeper.frame->caller;
  }
  return first.next < second.next;
}

} // namespace

void park(Warp& warp, const Path& path) {
  if (path.state <= Path::State::Yielded)
    for (Path& other : warp.paths)
      if (other.next == path.next && other.frame == path.frame && other.state == path.state) {
        other.lanes |= path.lanes;
        return;
      }
  warp.paths.push_back(path);
}

const Instruction* resume(Machine& machine) {
  std::vector<Path>& paths = machine.warp->paths;
  Path* earliest = nullptr;
  for (Path& path : paths)
    if (path.state == Path::State::Ready && (earliest == nullptr || isEarlier(path, *earliest)))
      earliest = &path;
  if (earliest == nullptr)
    return nullptr;
  const Path chosen = std::exchange(*earliest, paths.back());
  paths.pop_back();
  machine.enter(*chosen.frame, chosen.lanes);
  machine.warp->moved |= chosen.lanes;
  machine.rival = std::to_address(chosen.frame->function->code.end());
  for (const Path& path : paths)
    if (path.state == Path::State::Ready && path.frame == chosen.frame)
      machine.rival = std::min(machine.rival, path.next);
  return chosen.next;
}

void forEachPath(Machine& machine, Path::State state, llvm::function_ref<void(const Path&)> visit) {
  for (Block& block : machine.cluster->blocks)
    for (Warp& warp : block.warps)
      for (const Path& path : warp.paths)
        if (path.state == state) {
          machine.block = &block;
          machine.warp = &warp;
          machine.enter(*path.frame, path.lanes);
          machine.current = path.next;
          visit(path);
        }
}

void wake(Warp& warp, Path::State waiting, LaneMask lanes) {
  llvm::SmallVector<Path, 4> woken;
  for (Path& path : warp.paths)
    if (path.state == waiting && (path.lanes & lanes) != 0) {
      woken.push_back(
          {path.frame,
           path.next + (waiting != Path::State::Yielded && waiting != Path::State::Waiting),
           path.lanes & lanes});
      path.lanes &= ~lanes;
    }
  std::erase_if(warp.paths, [](const Path& path) { return path.lanes == 0; });
  for (const Path& path : woken)
    park(warp, path);
}

} // namespace cureduce::emulator
