// How large a case may be, so that no input exhausts memory, the stack or the user's patience.
// docs/limits.md states each of these.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cureduce {

struct Limit {
  enum class Unit { Things, Bytes };

  /// This much is still allowed.
  std::uint64_t most = 0;
  /// The words after the amount.
  std::string_view what;
  Unit unit = Unit::Things;

  /// Such as "200 nested brackets" or "16 MiB in one source file".
  std::string text() const;
  /// For a message: "past the limit of 200 nested brackets".
  std::string passed() const;
  /// Throws `BadInput` where `amount` is too much. `subject` is a place or a name.
  void enforce(std::uint64_t amount, std::string_view subject) const;
};

namespace limits {

using enum Limit::Unit;

inline constexpr std::uint64_t kib = 1 << 10;
inline constexpr std::uint64_t mib = 1 << 20;
inline constexpr std::uint64_t gib = 1 << 30;

// The source. The headers of the toolkit and the system do not count towards its size.
inline constexpr Limit sourceFile{16 * mib, "in one source file", Bytes};
inline constexpr Limit sourceText{128 * mib, "of source, with all includes and macros", Bytes};
inline constexpr Limit tokens{5'000'000, "tokens, with all includes and macros"};
/// Clang opens 200 files at once, of which three are the source and what leads to it.
inline constexpr Limit includeDepth{197, "nested includes"};
inline constexpr Limit brackets{200, "nested brackets"};
inline constexpr Limit operators{2'000, "operators in one expression"};
inline constexpr Limit branches{2'000, "branches or labels in one chain"};
inline constexpr Limit templateDepth{1'024, "nested instantiations of templates"};
inline constexpr Limit instantiations{250'000, "instantiations of templates"};
inline constexpr Limit constantSteps{1'048'576, "steps in one constant expression"};
inline constexpr Limit constantDepth{512, "nested calls in one constant expression"};
inline constexpr Limit parameterBytes{32'764, "of kernel parameters", Bytes};

// Whatever else makes Clang's work on one source grow.
inline constexpr Limit clangSeconds{60, "seconds for Clang"};
inline constexpr Limit clangMemory{2 * gib, "of memory for Clang", Bytes};
/// The parser takes up to 7 KB for each level of an expression.
inline constexpr Limit clangStack{32 * mib, "of stack for Clang", Bytes};

// The case file.
inline constexpr Limit caseFile{16 * mib, "in a case file", Bytes};
inline constexpr Limit values{2'000'000, "values in a case file"};
inline constexpr Limit valueDepth{250, "nested tables and lists"};
inline constexpr Limit flagBytes{128 * kib, "of compiler flags", Bytes};
inline constexpr Limit buffers{500'000, "buffers"};
inline constexpr Limit elementBytes{16 * mib, "in one element", Bytes};
inline constexpr Limit globalBytes{4 * gib, "in all globals", Bytes};
/// As much as fits into a window of the emulator's addresses.
inline constexpr Limit oneBuffer{24 * gib, "in one buffer", Bytes};
inline constexpr Limit bufferBytes{256 * gib, "in all buffers and globals", Bytes};
inline constexpr Limit recordedBytes{24 * gib, "in a recorded launch", Bytes};
inline constexpr Limit untrustedFile{1 * gib, "in a file of an untrusted case", Bytes};
inline constexpr Limit runs{1'000'000, "runs"};

// The launch, as CUDA limits it.
inline constexpr Limit gridWidth{2'147'483'647, "blocks in x"};
inline constexpr Limit gridHeight{65'535, "blocks in y or z"};
inline constexpr Limit blockThreads{1'024, "threads in a block"};
inline constexpr Limit blockDepth{64, "threads in z"};
inline constexpr Limit clusterBlocks{16, "blocks in a cluster"};
inline constexpr Limit dynamicShared{227 * kib, "of dynamic shared memory", Bytes};

// A run on the emulator.
/// The race detector numbers threads in 32 bits.
inline constexpr Limit threads{std::uint64_t{1} << 31, "threads in a launch"};
inline constexpr Limit objects{1'048'576, "buffers, globals and blocks from `malloc`"};
inline constexpr Limit sharedBytes{1 * mib, "in one shared variable", Bytes};
inline constexpr Limit sharedVariables{510, "shared variables"};
/// As on a GPU.
inline constexpr Limit stackBytes{512 * kib, "of stack in a thread", Bytes};
inline constexpr Limit callDepth{2'048, "nested calls"};
/// The driver's default, where the case sets none.
inline constexpr Limit heapBytes{8 * mib, "of heap", Bytes};

} // namespace limits
} // namespace cureduce
