// PTX's types, and its declarations of registers, parameters and variables.
#pragma once

#include "ptx/term.h"

#include <optional>
#include <vector>

namespace cureduce::ptx {

struct ScalarType {
  enum class Kind : std::uint8_t { Bits, Signed, Half, BFloat16, Float };

  Kind kind = Kind::Bits;
  /// 1 for a predicate.
  std::uint8_t bits = 0;
  /// Two 16-bit floats.
  bool packed = false;

  bool floating() const { return kind >= Kind::Half; }
  unsigned size() const { return (bits + 7) / 8; }
};

/// `name` is without its dot, such as "u32".
std::optional<ScalarType> scalarTypeNamed(std::string_view name);

enum class StateSpace { Register, Parameter, Local, Shared, Global, Constant };

struct Declaration {
  StateSpace space = StateSpace::Register;
  ScalarType type;
  std::string_view name;
  /// In bytes. 0 for an array of unstated length.
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  /// Whether its type is `.b128`, which `type` cannot hold.
  bool isWide = false;
  /// The `n` of `%r<n>`, which declares `%r0` and so on.
  std::optional<std::uint32_t> series;
  /// The text after `=`.
  std::string_view initialiser;
  bool external = false;
};

bool atDeclaration(const Lexer& lexer);
Declaration readParameter(Lexer& lexer);
/// All the names of one statement, with its semicolon.
void readDeclarations(Lexer& lexer, std::vector<Declaration>& declarations);

/// One element of an initialiser.
struct Initial {
  Term term;
  /// Whether a name stands for its generic address.
  bool generic = false;
  /// Which byte of the term is meant, where an address is spelt a byte at a time.
  std::optional<unsigned> byte;
};

std::vector<Initial> readInitialiser(std::string_view text);

} // namespace cureduce::ptx
