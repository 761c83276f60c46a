// A Unix socket between cureduce and the injected library, which can use none of our dependencies.
#pragma once

#include "support/descriptor.h"

#include <cerrno>
#include <span>
#include <string>
#include <sys/socket.h>
#include <sys/un.h>
#include <vector>

namespace cureduce::capture {

/// Thrown where the other side has gone, or does not answer in time.
struct HungUp {
  bool timedOut = false;
};

inline sockaddr_un socketAddressOf(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

/// One end of a call. Both ends are of one build, so plain structs travel as they lie in memory.
class Line {
public:
  explicit Line(Descriptor socket) : socket_(std::move(socket)) {}

  /// The process at the other end, by its number here: in a container it has another of its own.
  pid_t peer() const {
    ucred credentials{};
    socklen_t size = sizeof credentials;
    getsockopt(socket_.number(), SOL_SOCKET, SO_PEERCRED, &credentials, &size);
    return credentials.pid;
  }

  /// For each answer from now on.
  void waitAtMost(unsigned seconds) const {
    const timeval limit{seconds};
    setsockopt(socket_.number(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  }

  void sendBytes(std::span<const std::byte> bytes) const {
    while (!bytes.empty())
      bytes =
          bytes.subspan(moved(::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL)));
  }
  void receiveBytes(std::span<std::byte> bytes) const {
    while (!bytes.empty())
      bytes = bytes.subspan(moved(recv(socket_.number(), bytes.data(), bytes.size(), 0)));
  }

  template <class Plain>
  void send(const Plain& value) const {
    sendBytes(std::as_bytes(std::span(&value, 1)));
  }
  template <class Plain>
  Plain receive() const {
    Plain value{};
    receiveBytes(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  void sendText(std::string_view text) const {
    send(text.size());
    sendBytes(std::as_bytes(std::span(text)));
  }
  std::string receiveText() const {
    std::string text(receive<std::size_t>(), '\0');
    receiveBytes(std::as_writable_bytes(std::span(text)));
    return text;
  }

  template <class Plain>
  void sendList(const std::vector<Plain>& list) const {
    send(list.size());
    sendBytes(std::as_bytes(std::span(list)));
  }

  template <class Plain>
  std::vector<Plain> receiveList() const {
    std::vector<Plain> list(receive<std::size_t>());
    receiveBytes(std::as_writable_bytes(std::span(list)));
    return list;
  }

  void sendTexts(const std::vector<std::string>& texts) const {
    send(texts.size());
    for (const std::string& text : texts)
      sendText(text);
  }
  std::vector<std::string> receiveTexts() const {
    std::vector<std::string> texts(receive<std::size_t>());
    for (std::string& text : texts)
      text = receiveText();
    return texts;
  }

private:
  static std::size_t moved(ssize_t result) {
    if (result < 0 && errno == EINTR)
      return 0;
    if (result <= 0)
      throw HungUp{result < 0 && errno == EAGAIN};
    return result;
  }

  Descriptor socket_;
};

} // namespace cureduce::capture
