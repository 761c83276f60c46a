#include "oracle/evidence/spread.h"

#include <gtest/gtest.h>

namespace cureduce {
namespace {

TEST(Spread, TellsWhatOneMoreRunCouldGive) {
  using enum Deviation;
  constexpr long double ulp = 1e-7;
  struct Row {
    const char* what;
    std::vector<Numbers> runs;
    long double ulp;
    Numbers actual;
    Deviation expected;
  };
  const std::vector<Numbers> steady{{5, 6}, {5, 6}, {5, 6}};
  const std::vector<Numbers> slots{{1, 2, 4}, {2, 4, 1}, {4, 1, 2}};
  const std::vector<Numbers> shares{{1, 9}, {4, 6}, {7, 3}};
  const std::vector<Numbers> free{{1, 7}, {20, 7}, {3, 7}};
  const std::vector<Numbers> winners{{8, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 5, 0}};
  const std::vector<Numbers> rounded{{1, 100}, {1.00001, 100}, {0.99999, 100}};
  const std::vector<Numbers> chaotic{{0.1}, {0.9}, {0.5}};
  const std::vector<Numbers> noNumbers{{NAN, INFINITY}, {NAN, INFINITY}};
  for (const Row& row : std::vector<Row>{
           {"every order gives another value", steady, 0, {5, 7}, Gross},
           {"every order gives them in other places", steady, 0, {6, 5}, Gross},
           {"the last bit of a large integer", {{0x1p63L}, {0x1p63L}}, 0, {0x1p63L + 1}, Gross},
           {"the slots in a new order", slots, 0, {4, 2, 1}, None},
           {"a slot with a new value", slots, 0, {3, 2, 2}, Gross},
           {"other shares", shares, 0, {10, 0}, None},
           {"shares of another whole", shares, 0, {4, 7}, Gross},
           {"a value that varies freely", free, 0, {99, 7}, None},
           {"a steady value beside it", free, 0, {1, 8}, Unusual},
           {"one more rare event", winners, 0, {0, 0, 0, 9}, Usual},
           {"a little more rounding", rounded, ulp, {1.000018, 100.00002}, None},
           {"far beyond the rounding", rounded, ulp, {1.01, 100}, Gross},
           {"no number", rounded, ulp, {1, NAN}, Gross},
           {"chaos", chaotic, ulp, {-0.2}, None},
           {"beyond even chaos", chaotic, ulp, {1e6}, Unusual},
           {"NaN and infinity again", noNumbers, ulp, {-NAN, INFINITY}, None},
           {"a number for infinity", noNumbers, ulp, {NAN, 1e300}, Gross}})
    EXPECT_EQ(Spread(row.runs, row.ulp).outliersOf(row.actual).deviation, row.expected) << row.what;
}

} // namespace
} // namespace cureduce
