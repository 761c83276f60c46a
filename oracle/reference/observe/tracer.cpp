#include "oracle/reference/observe/tracer.h"

namespace cureduce::observation {

using namespace emulator;

Tracer::Tracer(const Setting& setting, Threads block)
    : setting_(setting), block_(block), trace_{.calls = {Call{}}},
      stacks_(block.end - block.begin, {Frame{}}) {}

template <class Visit>
void Tracer::forEachByte(const Target& target, std::uint64_t size, std::uint64_t thread,
                         Visit visit) {
  const std::uint64_t object = target.space == Space::Local ? thread : target.object;
  const std::uint64_t space = static_cast<std::uint64_t>(target.space) << 32;
  for (std::uint64_t offset = target.offset; offset < target.offset + size;) {
    std::unique_ptr<Page>& page = pages_[{space | object, offset / pageSize}];
    if (!page)
      page = std::make_unique<Page>();
    const std::uint64_t end = std::min(target.offset + size, llvm::alignTo(offset + 1, pageSize));
    for (; offset < end; ++offset)
      visit((*page)[offset % pageSize]);
  }
}

bool Tracer::wantsMarker(std::string_view name) const {
  return name == reachedMarker || name == variableMarker || name == synchronizeMarker;
}

void Tracer::onMarker(WarpView& warp, const Marker& marker) {
  const LaneMask lanes = block_.lanesIn(warp);
  if (lanes == 0)
    return;
  const std::uint32_t call = stacks_[threadOf(warp, *EachLane{lanes})].back().call;
  if (marker.name == reachedMarker)
    reached_.insert({call, firstNumberOf(warp, marker)});
  else if (marker.name == variableMarker)
    declare(warp, marker);
  else
    trace_.synchronizations.insert(pointIn(call, setting_.source.originalOffset(warp.location())));
}

void Tracer::declare(const WarpView& warp, const Marker& marker) {
  const std::uint64_t size = firstNumberOf(warp, marker);
  for (const unsigned lane : EachLane{block_.lanesIn(warp)}) {
    const std::uint64_t thread = threadOf(warp, lane);
    const std::vector<Frame>& stack = stacks_[thread];
    const Byte fresh{.depth = static_cast<std::uint32_t>(stack.size() - 1),
                     .serial = stack.back().serial};
    if (const std::optional<Target> target = warp.resolve(lane, (*marker.operands[1].values)[lane]))
      forEachByte(*target, size, thread, [&](Byte& byte) { byte = fresh; });
  }
}

void Tracer::onAccess(WarpView& warp, const Access& access) {
  const LaneMask lanes = access.lanes & block_.lanesIn(warp);
  if (lanes == 0)
    return;
  const std::uint32_t offset = setting_.source.originalOffset(warp.location());
  for (const unsigned lane : EachLane{lanes}) {
    const std::uint64_t thread = threadOf(warp, lane);
    follow(access, lane, thread, pointIn(stacks_[thread].back().call, offset));
  }
  if (const LaneMask writers = setting_.wrongWriters(access); writers != 0)
    wrongTarget_ = access.targets[*EachLane{writers}];
}

void Tracer::onPrint(WarpView& warp, unsigned lane, std::uint64_t id) {
  if (setting_.isWrongCall(id))
    trace_.wrongWrites.insert(pointIn(stacks_[threadOf(warp, lane)].back().call,
                                      setting_.source.originalOffset(warp.location())));
}

void Tracer::follow(const Access& access, unsigned lane, std::uint64_t thread, Point point) {
  const Target& target = access.targets[lane];
  const std::vector<Frame>& stack = stacks_[thread];
  forEachByte(target, access.size, thread, [&](Byte& byte) {
    if (target.space == Space::Local &&
        (byte.depth >= stack.size() || stack[byte.depth].serial != byte.serial))
      return;
    if (access.kind != Access::Kind::Write && byte.writer &&
        latestFlow_ != DataFlow{point, *byte.writer})
      trace_.flows.insert(latestFlow_ = {point, *byte.writer});
    if (access.kind != Access::Kind::Read)
      byte.writer = point;
  });
}

void Tracer::onCall(WarpView& warp, std::string_view /*symbol*/) {
  const LaneMask lanes = block_.lanesIn(warp);
  if (lanes == 0)
    return;
  const Point site{stacks_[threadOf(warp, *EachLane{lanes})].back().call,
                   setting_.source.originalOffset(warp.location())};
  const Frame callee{callAt(site), ++serial_};
  for (const unsigned lane : EachLane{lanes})
    stacks_[threadOf(warp, lane)].push_back(callee);
}

void Tracer::onReturn(WarpView& warp) {
  for (const unsigned lane : EachLane{block_.lanesIn(warp)})
    if (std::vector<Frame>& stack = stacks_[threadOf(warp, lane)]; stack.size() > 1)
      stack.pop_back();
}

Trace Tracer::finish() && {
  for (const auto& [call, block] : reached_)
    trace_.calls[call].ran.insert(setting_.blocks[block].begin(), setting_.blocks[block].end());
  if (const std::optional<WrongElement>& wrong = setting_.wrongElement; wrong && wrongTarget_) {
    wrongTarget_->offset = wrong->byteOffset;
    forEachByte(*wrongTarget_, wrong->size, 0, [&](const Byte& byte) {
      if (byte.writer)
        trace_.wrongWrites.insert(*byte.writer);
    });
  }
  return std::move(trace_);
}

std::uint64_t Tracer::threadOf(const WarpView& warp, unsigned lane) const {
  return warp.firstThread() + lane - block_.begin;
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

} // namespace cureduce::observation
