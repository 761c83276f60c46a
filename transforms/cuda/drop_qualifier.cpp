// Drops CUDA's qualifiers and attributes: all of one kind at once, then each alone.

#include "transforms/syntax/token_view.h"
#include "transforms/transform.h"

namespace cureduce::transforms::cuda {
namespace {

constexpr std::string_view words[] = {
    "__launch_bounds__", "__restrict__", "__restrict",  "__forceinline__",   "__noinline__",
    "__inline__",        "__host__",     "volatile",    "__align__",         "alignas",
    "__attribute__",     "__maxnreg__",  "__managed__", "__grid_constant__", "__builtin_align__",
};

bool takesOperands(std::string_view word) {
  return word != "volatile" && !word.starts_with("__restrict");
}

} // namespace

Edits dropQualifiers(const Subject& subject) {
  const TokenView tokens(subject.syntax);
  Edits together;
  Edits alone;
  for (const std::string_view word : words) {
    Edit all;
    for (const int index : tokens.find(word)) {
      // An `asm` statement that is not volatile may legally be moved or deleted.
      if (tokens.isOneOf(index - 1, {"asm", "__asm", "__asm__"}))
        continue;
      const Range range =
          tokens.range(index, takesOperands(word) ? tokens.endOfCall(index) : index);
      all.remove(range);
      alone.push_back(Edit().remove(range));
    }
    if (all.replacements.size() > 1)
      together.push_back(std::move(all));
  }
  llvm::append_range(together, alone);
  return together;
}

} // namespace cureduce::transforms::cuda
