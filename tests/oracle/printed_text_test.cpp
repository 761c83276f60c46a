#include "oracle/evidence/printed_text.h"

#include <random>

namespace cureduce {
namespace {

using emulator::PrintCall;

/// "v=<5>" has a marked value, and a call that starts with '?' is under a marked branch.
emulator::Outcome printingOf(const std::vector<std::string>& calls,
                             std::uint8_t marks = emulator::Order) {
  emulator::Outcome outcome{.execution = {.printCapacity = UINT64_MAX}};
  for (const std::string& written : calls) {
    PrintCall& call = outcome.printing.calls.emplace_back(outcome.printing.calls.size());
    for (const char character : written)
      if (character == '?')
        outcome.printing.extraMarks |= call.marks = marks;
      else if (character == '<')
        call.markedValues.push_back({.begin = std::uint32_t(call.text.size()), .marks = marks});
      else if (character == '>')
        call.markedValues.back().end = call.text.size();
      else
        call.text += character;
    outcome.execution.printed += call.text;
    outcome.printing.bufferBytes += 512;
  }
  return outcome;
}

std::string rulingOn(const emulator::Outcome& reference, const std::string& text,
                     std::uint64_t capacity = UINT64_MAX) {
  const auto comparison = comparePrinted(reference, {.printed = text, .printCapacity = capacity});
  return !comparison            ? "unknown"
         : comparison->evidence ? describe(*comparison->evidence)
         : comparison->excused  ? "excused"
                                : "same";
}

TEST(PrintedText, IsAMultisetOfCalls) {
  struct Row {
    std::vector<std::string> calls;
    std::string text, ruling;
  };
  for (const Row& row : std::vector<Row>{
           {{"a\n", "b\n"}, "b\na\n", "same"},
           {{"1 ", "2 ", "\n"}, "\n2 1 ", "same"},
           {{"a\nb\n", "c\n"},
            "a\nc\nb\n",
            R"(printf prints "a\n", not "a\nb\n" (2 calls differ))"},
           {{"t0 1\n", "t1 2\n"}, "t1 2\nt0 3\n", R"(printf prints "t0 3\n", not "t0 1\n")"},
           {{"a\n", "a\n"}, "a\n", R"(printf prints nothing, not "a\n")"},
           {{"a\n"}, "a\na\n", R"(printf prints "a\n", not nothing)"},
           {{}, "\x1b[2J", R"(printf prints "\x1b[2J", not nothing)"},
           {{"1", "1", "0"}, "100", R"(printf prints "0", not "1")"},
           {{"v=<5>\n", "v=5\n"}, "v=5\nv=-70\n", "excused"},
           {{"<  5>|<7  >|\n"}, "123|9  |\n", "excused"},
           {{"v=<5> w=1\n"}, "v=6 w=2\n", R"(printf prints "v=6 w=2\n", not "v=5 w=1\n")"},
           {{"v=<5>\n"}, "v=6\nv=7\n", R"(printf prints "v=7\n", not nothing)"},
           {{"?a\n", "b\n"}, "b\n", "excused"},
           {{"?a\n", "b\n"}, "other\nb\nother", "excused"},
           {{"?a\n", "b\n"}, "c\n", R"(printf prints "c\n", not "b\n")"}})
    EXPECT_EQ(rulingOn(printingOf(row.calls), row.text), row.ruling) << row.text;
}

TEST(PrintedText, DoesNotDifferByHowTheHostFormats) {
  EXPECT_EQ(rulingOn(printingOf({"<0> <nan>\n"}, emulator::Undefined), "(nil) -nan\n"), "same");
}

TEST(PrintedText, IsNoEvidenceWhereTheBufferMayBeFull) {
  EXPECT_EQ(rulingOn(printingOf({"a\n", "b\n"}), "b\n", 1000), "unknown");
  EXPECT_EQ(rulingOn(printingOf({"a\n", "b\n"}), "b\na\n", 1000), "same");
  EXPECT_EQ(rulingOn(printingOf({"?a\n", "b\n"}), "a\na\na\n", 2000), "unknown");
}

TEST(PrintedText, HoldsEachNumberToItsRange) {
  emulator::Outcome reference = printingOf({"<1.0>\n", "<2.0>\n"}, emulator::Inexact);
  reference.printing.calls[0].markedValues[0].range = {0.9, 1.1};
  reference.printing.calls[1].markedValues[0].range = {1.9, 2.1};
  EXPECT_EQ(rulingOn(reference, "2.1\n0.9\n"), "excused");
  EXPECT_EQ(rulingOn(reference, "1.0\n1.1\n"), R"(printf prints "1.1\n", not "2.0\n")");
  EXPECT_EQ(rulingOn(reference, "nan\n1.0\n"), R"(printf prints "nan\n", not "2.0\n")");
}

TEST(PrintedText, LosesTheCallsThatAnotherOrderChanges) {
  emulator::Outcome reference = printingOf({"a\n", "first 0\n"});
  addOtherOrder(reference.printing, printingOf({"first 1\n", "a\n"}).printing);
  EXPECT_EQ(rulingOn(reference, "first 7\na\n"), "excused");
  EXPECT_THAT(rulingOn(reference, "first 0\n"), testing::EndsWith(R"(not "a\n")"));
}

TEST(PrintedText, IsNeverEvidenceForALegalTextHoweverAmbiguous) {
  std::mt19937 random(1);
  const auto pick = [&](const std::vector<std::string>& some) {
    return some[random() % some.size()];
  };
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::string> calls(1 + random() % 6);
    std::vector<std::string> texts;
    for (std::string& call : calls) {
      std::string& text = texts.emplace_back();
      for (unsigned left = 1 + random() % 3; left > 0; --left) {
        const std::string part = pick({"1", "11", " ", "\n", "-", "a", "<1>"});
        call += part;
        text += part == "<1>" ? pick({"1", "-12", " 3", "4 ", "inf"}) : part;
      }
      if (random() % 16 == 0) {
        call.insert(0, "?");
        text = pick({"", "1", "z\n"});
      }
    }
    std::ranges::shuffle(texts, random);
    const std::string text = std::accumulate(texts.begin(), texts.end(), std::string());
    ASSERT_THAT(rulingOn(printingOf(calls), text), testing::AnyOf("same", "excused"))
        << testing::PrintToString(calls) << text;
  }
}

} // namespace
} // namespace cureduce
