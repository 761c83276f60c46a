#include "support/bytes.h"

#include <random>

namespace cureduce {
namespace {

TEST(ByteRanges, AreJoinedAlignedAndCompared) {
  EXPECT_EQ(unionOf({{0, 4}, {10, 12}}, {{4, 6}, {11, 20}}), (ByteRanges{{0, 6}, {10, 20}}));
  EXPECT_EQ(alignedTo({{1, 2}, {9, 10}, {33, 34}}, 8, 36), (ByteRanges{{0, 16}, {32, 36}}));
  EXPECT_TRUE(overlap({{0, 1}, {7, 9}}, {{2, 4}, {8, 9}}));
  EXPECT_FALSE(overlap({{0, 2}, {4, 8}}, {{2, 4}, {8, 9}}));
}

TEST(Blob, ALargeOneBehavesAsItsBytesWhateverItIsMadeOf) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  constexpr std::uint64_t size = Blob::largeSize + 1000;
  for (const Blob& start : {Blob(), Blob(Bytes(100, 7)), Blob(Bytes(Blob::largeSize, 9))}) {
    Bytes plain = start.copy();
    plain.resize(size);
    Blob blob = BlobDraft(start, size).finish();
    for (const std::uint64_t at : {random() % size, random() % size, size - 1}) {
      BlobDraft draft(blob);
      draft.bytes()[at] = ++plain[at];
      const Blob before = std::exchange(blob, std::move(draft).finish({{at, at + 1}}));
      EXPECT_EQ(differencesOf(before, blob), alignedTo({{at, at + 1}}, 4096, size));
      EXPECT_NE(before.digest(), blob.digest());
      EXPECT_TRUE(asText(blob.slice(at / 2, at + 1).bytes()) ==
                  asText(plain).substr(at / 2, at + 1 - at / 2));
    }
    EXPECT_TRUE(blob == Blob(plain));
    EXPECT_EQ(blob.isSparse(), !start.isLarge());
  }
}

TEST(Blob, ItsDigestIsThatOfItsBytesUnlessItIsSparse) {
  const Bytes bytes(Blob::largeSize, 3);
  EXPECT_EQ(Blob(bytes).digest(), digestOf(asText(bytes)));
}

} // namespace
} // namespace cureduce
