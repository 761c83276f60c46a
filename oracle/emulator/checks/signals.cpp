// The release and acquire patterns of the PTX ISA.
//
// A release pattern starts with a fence, which serves the thread's later strong writes to any
// address, or with a release operation, which serves only its own address. Either takes a clock of
// the thread's past at that moment. The write leaves that clock in the address's `SyncObject`: for
// the thread's own block, and for all blocks if each part of the pattern has a wide enough scope.
// A strong read observes what is there, and an acquire fence, or an acquire operation on the same
// address, turns what was observed into knowledge.
//
// Any two `fence.sc` are ordered, but a program can count on that order only where the opposite one
// is impossible. That is so when a write after one fence is read before the other, even by threads
// that only share a barrier with the fences. So `fenced` and `heard` pass through barriers. The
// fence at the other end is not required to be `fence.sc` too.
//
// CUDA's own examples do without the acquire fence after an `atomic*` function that takes a ticket
// or a lock, and after a volatile flag within a block. What those read counts as `assumed`.

#include "oracle/emulator/checks/signals.h"

#include "oracle/emulator/checks/ordering.h"

namespace cureduce::emulator {
namespace {

/// A thread's past holds all that it has released before.
void release(ScopedClock& released, const Clock& past, bool isWide) {
  released = {past, isWide ? past : released.device};
}

void acquire(Clocks& clocks, Clock& into, const ScopedClock& observed, bool isWide) {
  clocks.join(into, isWide ? observed.device : observed.block);
}

/// The strong accesses of one touch.
class Signals {
public:
  Signals(Machine& machine, const Touch& touch)
      : machine_(machine), clocks_(machine.clocks), block_(machine.block->clock),
        warp_(machine.warp->clock), touch_(touch), objects_(touch.object.shadow.syncObjects),
        isWide_(reachesOtherBlocks(machine, touch.form)) {
    if (touch.kind != Access::Kind::Read && touch.form.strength != Strength::Weak &&
        (touch.form.releases || machine.leniency.writesRelease))
      past_.emplace(machine);
  }

  /// Most atomics only count, and nobody releases anything.
  bool matter() const { return block_.hasReleased || !objects_.empty(); }

  void observe(unsigned lane, bool takesTicket) {
    const ScopedClock seen = visibleTo(lane);
    if (touch_.form.acquires || machine_.leniency.readsAcquire) {
      Clock& known = warp_.knowledgeOf(lane).known;
      acquire(clocks_, known, seen, isWide_);
      acquire(clocks_, known, block_.patterns.lookup(keyOf(lane)).observed, isWide_);
      return;
    }
    if (!seen)
      return;
    Knowledge& knowledge = warp_.knowledgeOf(lane);
    knowledge.heard.join(clocks_, seen);
    warp_.lanes[lane].patterns.observed.join(clocks_, seen);
    if (takesTicket || touch_.form.strength == Strength::Volatile)
      acquire(clocks_, knowledge.assumed, seen, takesTicket);
    if (!takesTicket)
      block_.patterns[keyOf(lane)].observed.join(clocks_, seen);
  }

  void endSequences(unsigned lane) {
    const WordPart part = partOf(lane);
    if (const auto word = objects_.find(part.word); word != objects_.end())
      llvm::erase_if(word->second,
                     [&](const SyncObject& object) { return (object.mask & part.mask) != 0; });
  }

  void publish(unsigned lane) {
    const ScopedClock released = block_.hasReleased ? releasesOf(lane) : ScopedClock{};
    if (!released)
      return;
    SyncObject& object = objectOf(lane);
    if (isWide_)
      clocks_.merge(object.released, released.device);
    BlockClock::Releases& own = block_.releases[addressOf(partOf(lane).word, object)];
    if (own.sequence != object.sequence)
      own = {object.sequence};
    clocks_.join(own.clock, released.block);
    own.isPublic &= isWide_ && released.block == released.device;
  }

private:
  WordPart partOf(unsigned lane) const { return {touch_.offsets[lane], touch_.size}; }
  std::uint64_t addressOf(std::uint64_t word, const SyncObject& object) const {
    return touch_.object.address + word * 8 + std::countr_zero(object.mask);
  }
  std::pair<std::uint64_t, std::uint32_t> keyOf(unsigned lane) const {
    return {touch_.object.address + touch_.offsets[lane], machine_.firstThread() + lane};
  }

  SyncObject& objectOf(unsigned lane) {
    const WordPart part = partOf(lane);
    llvm::SmallVector<SyncObject, 1>& inWord = objects_[part.word];
    auto* found = std::ranges::find(inWord, part.mask, &SyncObject::mask);
    return found != inWord.end() ? *found
                                 : inWord.emplace_back(SyncObject{part.mask, ++machine_.sequences});
  }

  ScopedClock visibleTo(unsigned lane) {
    const WordPart part = partOf(lane);
    const auto word = objects_.find(part.word);
    ScopedClock seen;
    if (word == objects_.end())
      return seen;
    for (const SyncObject& object : word->second) {
      if ((object.mask & part.mask) == 0)
        continue;
      if (isWide_)
        clocks_.join(seen.device, object.released);
      const BlockClock::Releases own = block_.releases.lookup(addressOf(part.word, object));
      if (own.sequence == object.sequence)
        seen.join(clocks_, {own.clock, isWide_ && own.isPublic ? nullptr : own.clock});
    }
    return seen;
  }

  ScopedClock releasesOf(unsigned lane) {
    if (past_)
      release(block_.patterns[keyOf(lane)].released, past_->of(lane), isWide_);
    ScopedClock released = block_.patterns.lookup(keyOf(lane)).released;
    released.join(clocks_, block_.knowledge.fenced);
    if (!warp_.lanes.empty()) {
      released.join(clocks_, warp_.lanes[lane].knowledge.fenced);
      released.join(clocks_, warp_.lanes[lane].patterns.released);
    }
    return released;
  }

  Machine& machine_;
  Clocks& clocks_;
  BlockClock& block_;
  WarpClock& warp_;
  const Touch& touch_;
  SyncObjects& objects_;
  const bool isWide_;
  /// Where the access itself releases.
  std::optional<Past> past_;
};

void acquireAtFence(Machine& machine, const Form& form, unsigned lane, bool isWide) {
  ScopedClock& observed = machine.warp->clock.lane(lane).patterns.observed;
  Knowledge& knowledge = machine.warp->clock.knowledgeOf(lane);
  if (form.sequential) {
    acquire(machine.clocks, knowledge.known, knowledge.heard, isWide);
    acquire(machine.clocks, knowledge.known, machine.block->clock.knowledge.heard, isWide);
  } else {
    acquire(machine.clocks, knowledge.known, observed, isWide);
  }
  observed = {nullptr, isWide ? nullptr : observed.device};
}

} // namespace

void noteFence(Machine& machine, const Form& form) {
  const bool isWide = reachesOtherBlocks(machine, form);
  if (form.acquires)
    for (const unsigned lane : EachLane{machine.lanes.mask})
      acquireAtFence(machine, form, lane, isWide);
  if (!form.releases)
    return;
  WarpClock& warp = machine.warp->clock;
  warp.fenced |= machine.lanes.mask;
  const Past past(machine);
  for (const unsigned lane : EachLane{machine.lanes.mask})
    release(form.sequential ? warp.knowledgeOf(lane).fenced : warp.lane(lane).patterns.released,
            past.of(lane), isWide);
}

void noteLoad(Machine& machine, const Touch& touch) {
  if (touch.form.strength == Strength::Weak || touch.object.shadow.syncObjects.empty())
    return;
  Signals signals(machine, touch);
  for (const unsigned lane : EachLane{touch.lanes})
    signals.observe(lane, false);
}

void noteStore(Machine& machine, const Touch& touch) {
  const bool isStrong = touch.form.strength != Strength::Weak;
  if (!isStrong && touch.object.shadow.syncObjects.empty())
    return;
  Signals signals(machine, touch);
  if (!signals.matter())
    return;
  for (const unsigned lane : EachLane{touch.lanes})
    signals.endSequences(lane);
  // Lanes that store to one flag together all release through it, as any of them may be the last.
  for (const unsigned lane : EachLane{isStrong ? touch.lanes : 0})
    signals.publish(lane);
}

void noteUpdates(Machine& machine, const Touch& touch, std::span<const LaneUpdate> updates) {
  Signals signals(machine, touch);
  if (!signals.matter())
    return;
  for (const auto [lane, writes, changes] : updates) {
    // `red` is no read.
    if (touch.form.hasResult)
      signals.observe(lane, changes && !touch.form.statesOrder);
    if (writes)
      signals.publish(lane);
  }
}

} // namespace cureduce::emulator
