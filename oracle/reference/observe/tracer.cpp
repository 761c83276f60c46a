#include "oracle/reference/observe/tracer.h"

namespace cureduce::observation {

using namespace emulator;

Tracer::Tracer(const Setting& setting, Threads block)
    : setting_(setting), block_(block), trace_{.calls = {Call{}}},
      stacks_(block.end - block.begin, {0}) {}

bool Tracer::wantsMarker(std::string_view name) const {
  return name == reachedMarker || name == synchronizeMarker;
}

void Tracer::onMarker(WarpView& warp, const Marker& marker) {
  const LaneMask lanes = block_.lanesIn(warp);
  if (lanes == 0)
    return;
  const std::uint32_t call = stackOf(warp, *EachLane{lanes}).back();
  if (marker.name == reachedMarker)
    reached_.insert({call, indexOf(warp, marker)});
  else
    trace_.synchronizations.insert(pointIn(call, setting_.source.originalOffset(warp.location())));
}

void Tracer::onAccess(WarpView& warp, const Access& access) {
  const LaneMask lanes = access.lanes & block_.lanesIn(warp);
  if (lanes == 0)
    return;
  const std::uint32_t offset = setting_.source.originalOffset(warp.location());
  const std::uint64_t firstThread = warp.firstThread();
  for (const unsigned lane : EachLane{lanes}) {
    const std::uint64_t thread = firstThread + lane - block_.begin;
    follow(access, lane, thread, pointIn(stacks_[thread].back(), offset));
  }
  if (const LaneMask writers = setting_.wrongWriters(access); writers != 0)
    wrongTarget_ = access.targets[*EachLane{writers}];
}

void Tracer::follow(const Access& access, unsigned lane, std::uint64_t thread, Point point) {
  const Target& target = access.targets[lane];
  for (std::uint64_t done = 0; done < access.size;) {
    const std::span writers = writersAt(target, thread, target.offset + done);
    for (std::optional<Point>& writer :
         writers.first(std::min(writers.size(), access.size - done))) {
      if (access.kind != Access::Kind::Write && writer && latestFlow_ != DataFlow{point, *writer})
        trace_.flows.insert(latestFlow_ = {point, *writer});
      if (access.kind != Access::Kind::Read)
        writer = point;
    }
    done += writers.size();
  }
}

void Tracer::onCall(WarpView& warp, std::string_view /*symbol*/) {
  const LaneMask lanes = block_.lanesIn(warp);
  if (lanes == 0)
    return;
  const std::uint32_t callee = callAt(
      {stackOf(warp, *EachLane{lanes}).back(), setting_.source.originalOffset(warp.location())});
  for (const unsigned lane : EachLane{lanes})
    stackOf(warp, lane).push_back(callee);
}

void Tracer::onReturn(WarpView& warp) {
  for (const unsigned lane : EachLane{block_.lanesIn(warp)})
    if (std::vector<std::uint32_t>& stack = stackOf(warp, lane); stack.size() > 1)
      stack.pop_back();
}

Trace Tracer::finish() && {
  for (const auto& [call, block] : reached_)
    trace_.calls[call].ran.insert(setting_.blocks[block].begin(), setting_.blocks[block].end());
  if (const std::optional<WrongElement>& wrong = setting_.wrongElement; wrong && wrongTarget_)
    for (std::uint64_t byte = 0; byte < wrong->size; ++byte)
      if (const auto writer = writersAt(*wrongTarget_, 0, wrong->byteOffset + byte).front())
        trace_.wrongWrites.insert(*writer);
  return std::move(trace_);
}

std::vector<std::uint32_t>& Tracer::stackOf(const WarpView& warp, unsigned lane) {
  return stacks_[warp.firstThread() + lane - block_.begin];
}

/// In library code, the location stays that of the call.
Point Tracer::pointIn(std::uint32_t call, std::uint32_t offset) const {
  const Point site = trace_.calls[call].site;
  return offset == site.offset ? site : Point{call, offset};
}

/// A site that is on the chain already adds no link, so recursion and libraries stay finite.
std::uint32_t Tracer::callAt(Point site) {
  for (std::uint32_t call = site.call; call != 0; call = trace_.calls[call].site.call)
    if (trace_.calls[call].site.offset == site.offset)
      return call;
  const auto [entry, isNew] = callsBySite_.try_emplace(site, trace_.calls.size());
  if (isNew)
    trace_.calls.push_back({site});
  return entry->second;
}

std::span<std::optional<Point>> Tracer::writersAt(const Target& target, std::uint64_t thread,
                                                  std::uint64_t offset) {
  const std::uint64_t object = target.space == Space::Local ? thread : target.object;
  const std::uint64_t space = static_cast<std::uint64_t>(target.space) << 32;
  std::unique_ptr<Page>& page = pages_[{space | object, offset / pageSize}];
  if (!page)
    page = std::make_unique<Page>();
  return std::span(*page).subspan(offset % pageSize);
}

} // namespace cureduce::observation
