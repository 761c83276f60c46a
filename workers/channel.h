// One end of the socket between the coordinator and a worker.
#pragma once

#include "support/descriptor.h"
#include "workers/protocol.h"

#include <chrono>
#include <deque>

namespace cureduce {

class Channel : public ByteStream {
public:
  using Clock = std::chrono::steady_clock;

  /// Takes over the descriptor.
  explicit Channel(int socket) : socket_(socket) {}

  /// Reading and writing throw once it has passed.
  void setDeadline(Clock::time_point deadline) { deadline_ = deadline; }
  bool expired() const { return Clock::now() >= deadline_; }

  void read(std::span<std::byte> bytes) override;
  void write(std::span<const std::byte> bytes) override;
  void writeFile(const Descriptor& file) override;
  Descriptor readFile() override;
  void flush();

private:
  static constexpr std::size_t bufferSize = 1 << 16;

  void await(short event) const;
  std::size_t receiveSome(std::span<std::byte> bytes);
  void sendAll(std::span<const std::byte> bytes);

  const Descriptor socket_;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::vector<std::byte> outgoing_;
  std::vector<std::byte> incoming_ = std::vector<std::byte>(bufferSize);
  std::span<const std::byte> unread_;
  std::deque<Descriptor> arrivedFiles_;
};

} // namespace cureduce
