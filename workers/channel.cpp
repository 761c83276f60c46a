#include "workers/channel.h"

#include <poll.h>
#include <sys/socket.h>

namespace cureduce {
namespace {

/// The bytes that a socket call moved: none where it is worth another try.
std::size_t moved(ssize_t result) {
  if (result < 0 && (errno == EINTR || errno == EAGAIN))
    return 0;
  if (result <= 0)
    fail(ExitStatus::Internal, "the other process is gone");
  return result;
}

} // namespace

void Channel::await(short event) const {
  constexpr int tickMilliseconds = 100;
  pollfd waiting{socket_.number(), event, 0};
  while (poll(&waiting, 1, deadline_ == Clock::time_point::max() ? -1 : tickMilliseconds) <= 0)
    if (expired())
      fail(ExitStatus::Internal, "the other process does not answer");
}

std::size_t Channel::receiveSome(std::span<std::byte> bytes) {
  await(POLLIN);
  return moved(recv(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT));
}

void Channel::sendAll(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    await(POLLOUT);
    bytes = bytes.subspan(
        moved(send(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL)));
  }
}

void Channel::read(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (unread_.empty() && bytes.size() >= bufferSize) {
      bytes = bytes.subspan(receiveSome(bytes));
      continue;
    }
    if (unread_.empty())
      unread_ = std::span(incoming_).first(receiveSome(incoming_));
    const std::size_t count = std::min(bytes.size(), unread_.size());
    std::copy_n(unread_.begin(), count, bytes.begin());
    bytes = bytes.subspan(count);
    unread_ = unread_.subspan(count);
  }
}

void Channel::write(std::span<const std::byte> bytes) {
  if (outgoing_.size() + bytes.size() <= bufferSize) {
    outgoing_.insert(outgoing_.end(), bytes.begin(), bytes.end());
    return;
  }
  flush();
  sendAll(bytes);
}

void Channel::flush() {
  sendAll(outgoing_);
  outgoing_.clear();
}

} // namespace cureduce
