#include "capture/inject/call.h"

#include "capture/inject/comparison.h"
#include "capture/inject/ptx_in_memory.h"
#include "capture/inject/symbols.h"

#include <algorithm>
#include <atomic>

namespace cureduce::capture {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> listened = true;
sockaddr_un listener;

std::mutex turn;
std::atomic<unsigned> threadsInLine = 0;
std::atomic<unsigned> openGraphs = 0;

using Clock = std::chrono::steady_clock;

struct Pauses {
  std::mutex mutex;
  std::map<void*, Clock::time_point> ends;
  std::atomic<std::uint64_t> launches = 0;
};

/// It is never destroyed, as other threads may launch while the process exits.
Pauses& pauses() {
  static auto* const all = new Pauses;
  return *all;
}

Line dial(Greeting greeting, const std::string& text) {
  greeting.paused = pauses().launches.exchange(0);
  Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (TEMP_FAILURE_RETRY(connect(socket.number(), reinterpret_cast<const sockaddr*>(&listener),
                                 sizeof listener)) != 0) {
    listened = false;
    throw HungUp{};
  }
  Line line(std::move(socket));
  line.send(greeting);
  line.sendText(text);
  return line;
}

std::unique_lock<std::mutex> takeTurn() {
  ++threadsInLine;
  std::unique_lock lock(turn);
  --threadsInLine;
  return lock;
}

/// Earlier work may be waiting for this very launch, or for that of a thread in line.
int settleIfPossible() {
  constexpr auto patience = 30s;
  constexpr auto patienceWithThreadsInLine = 3s;
  constexpr auto tick = 100ms;
  static std::future<int> wait;
  if (openGraphs != 0)
    return graphIsOpen;
  if (wait.valid() && wait.wait_for(0s) != std::future_status::ready)
    return deviceIsBusy;
  wait = settleInBackground();
  for (auto waited = tick; wait.wait_for(tick) != std::future_status::ready; waited += tick)
    if (waited >= (threadsInLine != 0 ? patienceWithThreadsInLine : patience))
      return deviceIsBusy;
  return wait.get();
}

} // namespace

void setListener(const char* socketPath) { listener = socketAddressOf(socketPath); }

bool isListenedTo() { return listened; }

void tell(const Greeting& greeting, const std::string& text) {
  try {
    dial(greeting, text);
  } catch (const HungUp&) {
    listened = false;
  }
}

bool skipIfPaused(void* function) {
  auto& [mutex, ends, launches] = pauses();
  const std::scoped_lock lock(mutex);
  const auto end = ends.find(function);
  const bool isPaused = end != ends.end() && Clock::now() < end->second;
  launches += isPaused ? 1 : 0;
  return isPaused;
}

void beginGraph() {
  const std::unique_lock lock = takeTurn();
  ++openGraphs;
}

void endGraph() { --openGraphs; }

Call::Call(const PendingLaunch& launch)
    : turn_(takeTurn()), launch_(launch), line_(dial(launch.greeting(), launch.symbol())) {}

void Call::serveUntilLaunch() {
  for (;;) {
    const auto request = line_.receive<Request>();
    const std::string text = line_.receiveText();
    if (request.kind == Request::Kind::LaunchAndListen)
      output_.emplace();
    if (request.kind == Request::Kind::Launch || output_)
      return;
    answer(request, text);
  }
}

void Call::serveAfterLaunch(int result) {
  if (result == 0)
    result = settle();
  if (result != 0)
    memory_ = {};
  const std::optional<std::string> printed = output_ ? output_->take() : std::nullopt;
  output_.reset();
  if (printed) {
    std::fwrite(printed->data(), 1, printed->size(), stdout);
    std::fflush(stdout);
  }
  sendResult(result);
  line_.send(printed ? printCapacity() : 0);
  line_.sendText(printed.value_or(""));
  serveUntilLaunch();
}

void Call::answer(const Request& request, const std::string& text) {
  using enum Request::Kind;
  if (request.kind == Compare)
    return compare();
  std::vector<std::byte> bytes(request.kind == Read ? request.stretch.size() : 0);
  const int result = request.kind == Settle ? settleIfPossible()
                     : request.kind == Read ? read(request.stretch.begin, bytes)
                                            : 0;
  sendResult(result);
  if (request.kind == Parameters) {
    line_.sendTexts(launch_.parameters());
  } else if (request.kind == Symbols) {
    line_.sendTexts(rememberedVariables());
  } else if (request.kind == Allocation) {
    line_.send(allocationAt(request.stretch.begin));
  } else if (request.kind == Variable) {
    line_.send(launch_.variable(text));
  } else if (request.kind == Request::Kind::Image) {
    line_.sendText(launch_.image() != nullptr ? launch_.image()->bytes() : "");
    line_.sendText(launch_.image() != nullptr ? launch_.image()->path : "");
  } else if (request.kind == Pause) {
    const std::scoped_lock lock(pauses().mutex);
    pauses().ends[launch_.handle()] = Clock::now() + 50ms;
  } else if (request.kind == PtxInMemory) {
    line_.sendTexts(ptxInMemory());
  } else if (request.kind == Read && result == 0) {
    line_.sendBytes(bytes);
    noteRead(request.stretch, std::move(bytes));
  }
}

void Call::compare() const {
  const auto plan = ComparisonPlan::receivedFrom(line_);
  const auto seconds = line_.receive<double>();
  double divergence = 0;
  sendResult(compareBuilds(launch_, plan, seconds, divergence));
  line_.send(divergence);
}

void Call::noteRead(Stretch stretch, std::vector<std::byte> bytes) {
  memory_.recorded.push_back(stretch);
  if (!isManaged(stretch.begin))
    return;
  std::vector<std::byte>& before = managedBefore_[stretch.begin];
  if (before.size() == bytes.size() && before != bytes) {
    const auto first = std::ranges::mismatch(before, bytes).in1;
    const auto end = std::mismatch(before.rbegin(), before.rend(), bytes.rbegin()).first.base();
    memory_.changed.push_back(
        {stretch.begin + (first - before.begin()), stretch.begin + (end - before.begin())});
  }
  before = std::move(bytes);
}

void Call::sendResult(int result) const {
  line_.send(result);
  line_.sendText(result > 0 ? errorNameOf(result) : "");
}

} // namespace cureduce::capture
