#include "frontend/step_zero/flatten/nesting.h"

#include "support/limits.h"

namespace cureduce::frontend {
namespace {

/// Or a keyword that, like one, holds what follows it without brackets.
bool isOperator(llvm::StringRef word) {
  return word.find_first_not_of("+-*/%&|^~!<>=?.") == llvm::StringRef::npos ||
         llvm::is_contained(
             {"::", "sizeof", "do", "not", "compl", "and", "or", "xor", "bitand", "bitor"}, word);
}

/// What is open inside one pair of brackets.
struct Level {
  std::size_t operators = 0;
  std::size_t commas = 0;
  /// Each `else`, and each label, holds all that follows it.
  std::size_t branches = 0;
};

void advance(std::vector<Level>& levels, std::string_view word, std::string_view next) {
  const int nesting = nestingOf(word);
  if (nesting > 0)
    levels.push_back({word == "{" ? 0 : ++levels.back().operators});
  else if (nesting < 0 && levels.size() > 1)
    levels.pop_back();

  Level& level = levels.back();
  if (isOperator(word))
    ++level.operators;
  else if (word == ":")
    ++level.branches;
  else if (word == ",")
    level = {.commas = level.commas + 1};
  else if (word == ";" || (word == "}" && !isOperator(next) && next != ","))
    level = {.branches = next == "else" ? level.branches + 1 : 0};
}

} // namespace

void checkNesting(const Program& program) {
  std::vector<Level> levels(1);
  for (const auto& [index, word] : llvm::enumerate(program.words)) {
    const auto check = [&](const Limit& limit, std::size_t count) {
      if (count > limit.most)
        limit.enforce(count, fmt::format("{}:{}", program.files[word.file], word.line));
    };
    // Only its end tells a chain of comma operators from an initialiser, which may be of any
    // length.
    if (word.text == ";" || word.text == ")" || word.text == "]")
      check(limits::operators, levels.back().commas);
    advance(levels, word.text, program.textAt(index + 1));
    check(limits::brackets, levels.size() - 1);
    check(limits::operators, levels.back().operators);
    check(limits::branches, levels.back().branches);
  }
}

} // namespace cureduce::frontend
