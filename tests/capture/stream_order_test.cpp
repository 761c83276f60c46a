#include "capture/inject/stream_order.h"

#include <gmock/gmock.h>
#include <sstream>

namespace cureduce::capture {
namespace {

/// Each word is an action and a stream: `0` is the legacy one, `a` and `b` block, `x` and `y` do
/// not, and `z` is the legacy stream of another context. Returns the launches that overlap.
std::vector<Serial> overlapsIn(const std::string& program) {
  StreamOrder order;
  std::vector<Serial> overlapping;
  Serial launches = 0;
  const int event = 0;
  const int otherContext = 0;
  std::istringstream words(program);
  for (std::string word; words >> word;) {
    const char name = word.back();
    const Stream stream{static_cast<std::uint64_t>(name),
                        name == '0' || name == 'z' ? Stream::Kind::Legacy
                        : name < 'x'               ? Stream::Kind::Blocking
                                                   : Stream::Kind::NonBlocking,
                        name == 'z' ? &otherContext : nullptr};
    const auto launch = [&] {
      if (order.launch(stream, ++launches))
        overlapping.push_back(launches);
    };
    const std::map<std::string, std::function<void()>> actions{
        {"launch", launch},
        {"launch-elsewhere", [&] { std::thread(launch).join(); }},
        {"copy", [&] { std::ranges::copy(order.work(stream), std::back_inserter(overlapping)); }},
        {"record", [&] { order.recordEvent(stream, &event); }},
        {"wait", [&] { order.waitForEvent(stream, &event); }},
        {"await-event", [&] { order.awaitEvent(&event); }},
        {"await", [&] { order.awaitStream(stream); }},
        {"await-context", [&] { order.awaitContext(stream.context); }}};
    actions.at(word.substr(0, word.find(':')))();
  }
  return overlapping;
}

TEST(StreamOrder, FindsNoOverlapInOrderedWork) {
  for (const char* program :
       {"copy:x launch:x launch:x copy:x", "launch:a launch:0 launch:b", "launch:0 copy:a",
        "launch:x await:x launch:y", "launch:a await:0 launch:x", "launch:x await-context:0 copy:y",
        "launch:x record:x wait:y launch:y", "launch:x record:x await-event:0 launch:y",
        "launch:a record:0 launch:b", "copy:x copy:y", "launch:x launch-elsewhere:x"})
    EXPECT_THAT(overlapsIn(program), testing::IsEmpty()) << program;
}

TEST(StreamOrder, NamesTheLaunchThatMayOverlap) {
  for (const auto& [program, launch] :
       std::map<std::string, Serial>{{"launch:a launch:b", 2},
                                     {"launch:0 launch:x", 2},
                                     {"copy:x launch:y", 1},
                                     {"launch:x copy:x copy:y", 1},
                                     {"launch:x await:y launch:y", 2},
                                     {"launch:x await:0 launch:y", 2},
                                     {"launch:0 await:a launch:x", 2},
                                     {"record:x launch:x wait:y launch:y", 2},
                                     {"launch:x wait:y record:x launch:y", 2},
                                     {"launch:z await-context:0 launch:0", 2},
                                     {"launch:x await:x launch-elsewhere:y", 2}})
    EXPECT_THAT(overlapsIn(program), testing::ElementsAre(launch)) << program;
}

} // namespace
} // namespace cureduce::capture
