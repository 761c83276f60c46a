// Reads any bytes as a request to a worker and as a reply, and sends on what it accepts.
#include "tests/fuzz/target.h"
#include "workers/wire.h"

namespace cureduce {
namespace {

/// Reading takes bytes from the front, and writing adds them at the back.
class Pipe : public ByteStream {
public:
  explicit Pipe(std::string_view content = {}) : content_(content) {}

  void read(std::span<std::byte> bytes) override {
    if (bytes.size() > unread().size())
      fail(ExitStatus::Internal, "the other process is gone");
    position_ += unread().copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
  }
  void write(std::span<const std::byte> bytes) override {
    content_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  std::string_view unread() const { return std::string_view(content_).substr(position_); }

private:
  std::string content_;
  std::size_t position_ = 0;
};

std::string bytesOf(const auto& message) {
  Pipe pipe;
  wire::put(pipe, message);
  return std::string(pipe.unread());
}

template <class Message>
void fuzzAs(std::string_view input) {
  Pipe first(input);
  const auto message =
      unlessRefused(ExitStatus::Internal, [&] { return wire::take<Message>(first); });
  if (!message)
    return;
  const std::string bytes = bytesOf(*message);
  Pipe second(bytes);
  require(bytesOf(wire::take<Message>(second)) == bytes, "a message arrives as it was sent");
  require(second.unread().empty(), "a message is read to its end");
}

} // namespace

void fuzz(std::string_view input) {
  fuzzAs<Request>(input);
  fuzzAs<Reply>(input);
}

} // namespace cureduce
