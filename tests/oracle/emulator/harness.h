// Runs a few lines of PTX as a kernel with one buffer of 32-bit words.
#pragma once

#include "oracle/emulator/emulator.h"

#include <gmock/gmock.h>

namespace cureduce::emulator {

using Words = std::vector<std::uint32_t>;

/// The body finds the buffer's address in `out`, its thread's number in the block in `t` and in the
/// launch in `id`, and the address of word `id` in `mine`. It may use the registers `p0` to `p3`,
/// `h0` to `h3`, `r0` to `r9` and `d0` to `d3`. Its nth line is line n of the source.
struct Snippet {
  std::string body;
  std::uint32_t threads = 1;
  std::uint32_t blocks = 1;
  /// Variables and functions.
  std::string prelude;
  /// The first words of the buffer; zeros follow.
  Words input;
  std::uint32_t words = 128;
  Type::Kind elements = Type::Kind::Unsigned;
  std::uint32_t sharedBytes = 0;
  bool cooperative = false;
  Options options;
};

Module moduleOf(const Snippet& snippet);
Inputs inputsOf(const Snippet& snippet);
Outcome run(const Snippet& snippet, std::span<Observer* const> observers = {});
Outcome runUnchecked(Snippet snippet);

/// The first words of the buffer.
Words wordsOf(const Outcome& outcome, std::size_t count);
/// The same, of a run that must finish with no finding, and give those words without checks too.
Words resultOf(const Snippet& snippet, std::size_t count);
/// The marks of each of the first words, of a run that must finish with no finding.
Words marksOf(const Snippet& snippet, std::size_t count);
/// Each as "kind:line", with a space between them.
std::string findingsOf(const Outcome& outcome);
inline std::string findingsOf(const Snippet& snippet) { return findingsOf(run(snippet)); }

} // namespace cureduce::emulator
