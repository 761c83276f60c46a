// Finds the launches that could run beside other work, were they not held back one by one.
//
// Each piece of work gets the next tick. Streams, events and host threads each have a clock: for
// every stream, the last tick that is known to have ended. Two pieces may overlap where the later
// one's clock lacks the earlier one. Order that the driver does not hear of, as through a mutex of
// the host, is missed, so that such work counts as overlapping.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <thread>
#include <vector>

namespace cureduce::capture {

struct Stream {
  /// The legacy default stream and the blocking ones of its context wait for each other.
  enum class Kind { Legacy, Blocking, NonBlocking };

  std::uint64_t id = 0;
  Kind kind = Kind::Legacy;
  const void* context = nullptr;
};

/// A process counts its launches from 1.
using Serial = std::uint64_t;

/// Each call is on behalf of the calling thread.
class StreamOrder {
public:
  /// A point in one stream.
  struct Moment {
    std::uint64_t stream = 0;
    std::uint64_t tick = 0;
  };

  /// Whether the launch may run beside earlier work of another stream.
  bool launch(const Stream& stream, Serial serial) {
    State& own = enqueue(stream);
    own.launch = serial;
    own.launchTick = ticks_;
    return std::ranges::any_of(streams_, [&](const auto& other) {
      return !covers(own.clock, endOf(other.second.stream));
    });
  }

  /// Returns the launches that this work may run beside: of each stream, the last.
  std::vector<Serial> work(const Stream& stream) {
    const State& own = enqueue(stream);
    std::vector<Serial> beside;
    for (const auto& [id, other] : streams_)
      if (!covers(own.clock, {id, other.launchTick}))
        beside.push_back(other.launch);
    return beside;
  }

  void recordEvent(const Stream& stream, const void* event) {
    events_[event] = catchUp(stream).clock;
  }
  void waitForEvent(const Stream& stream, const void* event) {
    join(catchUp(stream).clock, events_[event]);
  }

  void awaitEvent(const void* event) { join(host(), events_[event]); }
  void awaitStream(const Stream& stream) {
    for (const auto& [id, other] : streams_)
      if (id == stream.id || (stream.kind == Stream::Kind::Legacy && blocks(other.stream, stream)))
        join(host(), other.clock);
  }
  void awaitContext(const void* context) {
    for (const auto& [id, other] : streams_)
      if (other.stream.context == context)
        join(host(), other.clock);
  }

  /// Of the work that the stream has got so far.
  Moment endOf(const Stream& stream) const {
    const auto state = streams_.find(stream.id);
    return {stream.id, state != streams_.end() ? state->second.tick : 0};
  }
  /// 0 where its last work is no launch.
  Serial launchAtEndOf(const Stream& stream) const {
    const auto state = streams_.find(stream.id);
    return state != streams_.end() && state->second.launchTick == state->second.tick
               ? state->second.launch
               : 0;
  }
  bool isAwaited(Moment moment) { return covers(host(), moment); }

private:
  using Clock = std::map<std::uint64_t, std::uint64_t>;

  struct State {
    Stream stream;
    Clock clock;
    /// Of its last work, and of its last launch.
    std::uint64_t tick = 0;
    std::uint64_t launchTick = 0;
    Serial launch = 0;
  };

  static bool covers(const Clock& clock, Moment moment) {
    const auto known = clock.find(moment.stream);
    return moment.tick <= (known != clock.end() ? known->second : 0);
  }

  static void join(Clock& clock, const Clock& other) {
    for (const auto& [id, tick] : other)
      clock[id] = std::max(clock[id], tick);
  }

  static bool blocks(const Stream& one, const Stream& other) {
    using enum Stream::Kind;
    return one.context == other.context && one.kind != other.kind && one.kind != NonBlocking &&
           other.kind != NonBlocking;
  }

  Clock& host() { return threads_[std::this_thread::get_id()]; }

  /// Gives the stream all that its next work waits for without being told to.
  State& catchUp(const Stream& stream) {
    State& own = streams_[stream.id];
    own.stream = stream;
    join(own.clock, host());
    for (const auto& [id, other] : streams_)
      if (blocks(other.stream, stream))
        join(own.clock, other.clock);
    return own;
  }

  State& enqueue(const Stream& stream) {
    State& own = catchUp(stream);
    own.tick = own.clock[stream.id] = ++ticks_;
    return own;
  }

  std::uint64_t ticks_ = 0;
  std::map<std::uint64_t, State> streams_;
  std::map<const void*, Clock> events_;
  std::map<std::thread::id, Clock> threads_;
};

} // namespace cureduce::capture
