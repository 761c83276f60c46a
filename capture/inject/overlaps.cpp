#include "capture/inject/overlaps.h"

#include "capture/inject/traps.h"

namespace cureduce::capture {
namespace {

using nvidia::Role;

constexpr const char* besideStream =
    "it may overlap work in another stream, and under capture it ran alone";

/// None where the host cannot reach the memory, or no longer can.
std::optional<std::size_t> hashOnHost(Stretch stretch) {
  const std::string_view bytes = viewOnHost(stretch);
  return bytes.empty() ? std::nullopt : std::optional(std::hash<std::string_view>()(bytes));
}

} // namespace

void Overlaps::beforeCall(Role role) {
  const std::scoped_lock lock(mutex_);
  const std::vector<Serial> touched = removeTraps();
  callers_.insert(std::this_thread::get_id());
  isIdle_ &= !nvidia::startsWork(role);
  if (role == Role::ManageMemory)
    changes_.clear();
  for (auto& [start, watch] : watches_) {
    if (watch.hash && hashOnHost(watch.stretch).value_or(*watch.hash) != *watch.hash)
      report(watch.launch, "the host writes to its memory without waiting for it, and under "
                           "capture it had ended by then");
    if (nvidia::startsWork(role))
      watch.hash.reset();
  }
  for (const Serial launch : touched)
    report(launch, "the host reads at or near its results without waiting for it, and under "
                   "capture it had ended by then");
}

void Overlaps::afterCall(Role role, const Stream& stream, const void* arguments) {
  const std::scoped_lock lock(mutex_);
  const auto* handles = static_cast<const void* const*>(arguments);
  if (nvidia::startsWork(role))
    for (const Serial launch : order_.work(stream))
      report(launch, besideStream);
  if (role == Role::AwaitedWork || role == Role::AwaitStream)
    order_.awaitStream(stream);
  else if (role == Role::AwaitContext)
    order_.awaitContext(stream.context);
  else if (role == Role::AwaitEvent)
    order_.awaitEvent(handles[0]);
  else if (role == Role::RecordEvent)
    order_.recordEvent(stream, handles[0]);
  else if (role == Role::WaitForEvent)
    order_.waitForEvent(stream, handles[1]);
  for (auto* watches : {&watches_, &changes_})
    std::erase_if(*watches, [&](const auto& watch) { return order_.isAwaited(watch.second.end); });
  setTraps();
}

void Overlaps::afterLaunch(const PendingLaunch& launch, const LaunchMemory& memory) {
  const Stream stream = streamOf(launch.stream());
  const Serial serial = launch.greeting().serial;
  const std::scoped_lock lock(mutex_);
  if (launch.startsEarly() && !order_.isAwaited(order_.endOf(stream)))
    report(serial, "it may start before the kernel ahead of it has ended, and under capture it "
                   "ran alone");
  if (order_.launch(stream, serial))
    report(serial, besideStream);

  for (const Stretch stretch : memory.recorded)
    if (!viewOnHost(stretch).empty())
      watches_[stretch.begin] = {stretch, serial, order_.endOf(stream)};
  for (const Stretch stretch : memory.changed)
    changes_[stretch.begin] = {stretch, serial, order_.endOf(stream)};
  isIdle_ = !memory.recorded.empty();
  if (isIdle_)
    for (auto& [start, watch] : watches_)
      watch.hash = hashOnHost(watch.stretch);
  setTraps();
}

Serial Overlaps::unawaitedLaunchIn(const Stream& stream) {
  const std::scoped_lock lock(mutex_);
  return order_.isAwaited(order_.endOf(stream)) ? 0 : order_.launchAtEndOf(stream);
}

void Overlaps::setTraps() const {
  if (isIdle_ && callers_.size() == 1)
    for (const auto& [start, change] : changes_)
      if (isManaged(start))
        setTrap(change.stretch, change.launch);
}

void Overlaps::stop() {
  const std::scoped_lock lock(mutex_);
  removeTraps();
  isIdle_ = false;
}

void Overlaps::atExit() {
  stop();
  const std::scoped_lock lock(mutex_);
  for (const auto& [start, watch] : watches_)
    report(watch.launch, "the host can reach its memory and never waits for it, and under capture "
                         "it had ended before the host went on");
}

void Overlaps::report(Serial launch, const char* reason) {
  if (reported_.insert(launch).second)
    report_(launch, reason);
}

} // namespace cureduce::capture
