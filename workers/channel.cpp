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

/// Some bytes, with room for a descriptor beside them.
struct Message {
  explicit Message(std::span<std::byte> bytes) : data{bytes.data(), bytes.size()} {}
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;

  iovec data;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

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
  Message message(bytes);
  const std::size_t count =
      moved(recvmsg(socket_.number(), &message.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC));
  if (const cmsghdr* part = CMSG_FIRSTHDR(&message.header); count != 0 && part != nullptr) {
    int file = -1;
    std::memcpy(&file, CMSG_DATA(part), sizeof file);
    arrivedFiles_.emplace_back(file);
  }
  return count;
}

/// A descriptor travels with one byte of its own.
void Channel::writeFile(const Descriptor& file) {
  flush();
  std::array<std::byte, 1> carrier{};
  Message message(carrier);
  cmsghdr* part = CMSG_FIRSTHDR(&message.header);
  std::tie(part->cmsg_len, part->cmsg_level, part->cmsg_type) =
      std::tuple(CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS);
  const int number = file.number();
  std::memcpy(CMSG_DATA(part), &number, sizeof number);
  do
    await(POLLOUT);
  while (moved(sendmsg(socket_.number(), &message.header, MSG_DONTWAIT | MSG_NOSIGNAL)) == 0);
}

Descriptor Channel::readFile() {
  std::array<std::byte, 1> carrier{};
  read(carrier);
  if (arrivedFiles_.empty())
    fail(ExitStatus::Internal, "a file of the other process has not arrived");
  Descriptor file = std::move(arrivedFiles_.front());
  arrivedFiles_.pop_front();
  return file;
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
