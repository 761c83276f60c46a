#include "tests/oracle/emulator/harness.h"

namespace cureduce::emulator {
namespace {

/// The first words of the buffer, under each of some seeds.
std::set<Words> resultsOfSeeds(Snippet snippet, std::size_t count) {
  std::set<Words> results;
  for (snippet.options.schedule = 1; snippet.options.schedule <= 32; ++snippet.options.schedule)
    results.insert(resultOf(snippet, count));
  return results;
}

TEST(SeededSchedule, GivesOutEachTicketOnceInManyOrders) {
  const std::set<Words> results =
      resultsOfSeeds({"atom.add.u32 r0, [out+508], 1; st.u32 [mine], r0;", 40, 3}, 120);
  EXPECT_GT(results.size(), 20);
  Words tickets(120);
  std::iota(tickets.begin(), tickets.end(), 0);
  for (const Words& result : results)
    EXPECT_THAT(result, testing::UnorderedElementsAreArray(tickets));
}

TEST(SeededSchedule, LetsOtherBlocksComeBetweenTwoAtomics) {
  EXPECT_THAT(resultsOfSeeds({"atom.add.u32 r0, [out+508], 1; atom.add.u32 r1, [out+508], 1;"
                              "sub.u32 r0, r1, r0; st.u32 [mine], r0;",
                              1, 2},
                             1),
              testing::IsSupersetOf({Words{1}, Words{2}}));
}

TEST(SeededSchedule, PartsAndJoinsTheLanesThatAreActive) {
  // Lane 1 goes around once more than lane 0.
  EXPECT_THAT(resultsOfSeeds({"mov.u32 r0, t; L: setp.ne.u32 p0, r0, 0; @p0 bra Next;"
                              "activemask.b32 r1; st.u32 [mine], r1; ret;"
                              "Next: sub.u32 r0, r0, 1; bra L;",
                              2},
                             2),
              testing::ElementsAre(Words{1, 2}, Words{3, 3}));
}

TEST(SeededSchedule, MovesClocksAndProcessors) {
  for (const char* special : {"%clock", "%smid", "%nsmid", "%warpid"})
    EXPECT_GT(resultsOfSeeds({fmt::format("mov.u32 r0, {}; st.u32 [out], r0;", special)}, 1).size(),
              8)
        << special;
}

} // namespace
} // namespace cureduce::emulator
