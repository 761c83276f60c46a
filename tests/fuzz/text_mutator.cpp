// Mutates PTX and TOML by whole statements, operands, values and modifiers. A changed byte mostly
// gives a syntax error, which reaches nothing behind the parser.
#include "support/bytes.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

using Random = std::minstd_rand;

constexpr std::string_view leaders = "\n;=,.+[{";

/// How long the piece is that follows a leader: up to the end of the word, the item or the line.
std::size_t lengthOfPiece(char leader, std::string_view rest) {
  if (leader == '\n' || leader == ';')
    return std::min(rest.find(leader), rest.size());
  const std::string_view ends = leader == '.' ? ". ,;\n" : ",;\n";
  int depth = 0;
  for (std::size_t length = 0; length < rest.size(); ++length) {
    const char c = rest[length];
    depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    if (depth < 0 || (depth == 0 && ends.find(c) != std::string_view::npos))
      return length;
  }
  return rest.size();
}

/// A piece with its leader, which is one of `wanted`. Empty where there is none.
std::string_view anyPiece(std::string_view text, std::string_view wanted, Random& random) {
  std::size_t start = text.find_first_of(wanted, random() % (text.size() + 1));
  if (start == std::string_view::npos)
    start = text.find_first_of(wanted);
  if (start == std::string_view::npos)
    return text.substr(0, 0);
  return text.substr(start, 1 + lengthOfPiece(text[start], text.substr(start + 1)));
}

/// Replaces a piece of `text` by one of `donor` with the same leader, adds that, or drops the
/// piece.
std::string splice(std::string_view text, std::string_view donor, Random& random) {
  const std::string_view old = anyPiece(text, leaders, random);
  const std::string_view gift = anyPiece(donor, old.substr(0, 1), random);
  const unsigned choice = random() % 5;
  return std::string(text).replace(old.data() - text.data(), choice == 0 ? 0 : old.size(),
                                   choice == 1 ? "" : gift);
}

std::size_t deliver(const std::string& text, std::uint8_t* out, std::size_t room) {
  return text.copy(reinterpret_cast<char*>(out), room);
}

} // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  Random random(seed);
  const std::string_view text = cureduce::asText({data, size});
  return random() % 2 == 0 ? LLVMFuzzerMutate(data, size, room)
                           : deliver(splice(text, text, random), data, room);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t otherSize,
                                                 std::uint8_t* out, std::size_t room,
                                                 unsigned seed) {
  Random random(seed);
  return deliver(
      splice(cureduce::asText({data, size}), cureduce::asText({other, otherSize}), random), out,
      room);
}
