#include "workers/channel.h"

#include <future>
#include <sys/socket.h>

namespace cureduce {
namespace {

Case sample() {
  Case kernelCase{Source::verbatim("__global__ void k(int* p) { *p = 1; }"), "k", {{2, 3}, {32}}};
  kernelCase.arguments["p"] = {Elements{.count = 1 << 20, .raw = Blob(Bytes(1 << 20, 7))}};
  kernelCase.arguments["s"] = {Fields{{{"big", {Integer{1} << 100}}, {"to", {Within{"p", 4}}}}}};
  kernelCase.oracle.absoluteTolerance = 0.5;
  return kernelCase;
}

class Protocol : public testing::Test {
protected:
  Protocol() {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    near.emplace(ends[0]);
    far.emplace(ends[1]);
  }

  std::optional<Channel> near;
  std::optional<Channel> far;
};

TEST_F(Protocol, CarriesACaseLargerThanTheSocketsBuffer) {
  [[maybe_unused]] const auto sending = std::async(std::launch::async, [&] {
    encode(*far, Reply(sample()));
    far->flush();
  });
  EXPECT_TRUE(std::get<Case>(decodeReply(*near)) == sample());
}

TEST_F(Protocol, ThrowsWhereTheOtherEndIsGoneOrSilent) {
  near->setDeadline(Channel::Clock::now());
  EXPECT_THROW(decodeReply(*near), Error);
  near->setDeadline(Channel::Clock::time_point::max());
  far.reset();
  EXPECT_THROW(decodeReply(*near), Error);
}

TEST_F(Protocol, RefusesValuesThatAreNestedWithoutEnd) {
  Case deep;
  for (int level = 0; level < 600; ++level)
    deep.arguments["p"] = {Elements{.items = {std::move(deep.arguments["p"])}}};
  encode(*far, Reply(deep));
  far->flush();
  EXPECT_THAT([&] { decodeReply(*near); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("malformed")));
}

} // namespace
} // namespace cureduce
