// A module with a marker before and after each instruction, and what each instruction depends on.
//
//   cureduce.at NUMBER, GUARD, ITS_INVERSE, OPERANDS...;
//   cureduce.got NUMBER, RESULTS...;
#pragma once

#include "kernel/case/inputs.h"
#include "ptx/flow.h"

namespace cureduce::explaining {

/// Stands for all results of an instruction, or all elements of a vector.
inline constexpr std::uint8_t allParts = 0xff;

struct Operand {
  /// A register of any function, or a parameter of a call.
  std::uint32_t variable = 0;
  /// The result, or the stored element, that it has a part in.
  std::uint8_t part = allParts;
  /// Whether it only chooses where a value comes from.
  bool isIndex = false;
};

struct MarkedInstruction {
  enum class Kind {
    Computes,
    /// Hands a value on as it is, and so is no step.
    Passes,
    /// Moves values through memory, or chooses among them, whatever their type.
    Moves,
    /// Reads memory, and writes the same bytes elsewhere.
    Copies,
    Compares,
    Shuffles,
    /// Each lane's result depends on all lanes.
    Combines,
    Branches,
    Calls,
    Returns,
  };

  Kind kind = Kind::Computes;
  /// With its modifiers.
  std::string name;
  std::vector<Operand> sources;
  std::vector<std::uint32_t> results;
  /// The elements of the vector that it loads or stores.
  unsigned parts = 1;
  /// PTX's names, such as "f32". They are empty where it does not care.
  std::string resultType;
  std::string sourceType;
  std::uint8_t resultBits = 32;
};

struct MarkedCode {
  Module module;
  std::vector<MarkedInstruction> instructions;
  /// The variables below this are parameters, which caller and callee share.
  static constexpr std::uint32_t firstRegister = 1 << 16;
};

/// Throws `ptx::Unreadable`.
MarkedCode markCode(const Module& module);

} // namespace cureduce::explaining
