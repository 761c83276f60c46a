#include "frontend/step_zero/limits.h"

#include "kernel/error.h"

namespace cureduce::frontend {
namespace {

/// Or a keyword that, like one, holds what follows it without brackets.
bool isOperator(llvm::StringRef word) {
  return word.find_first_not_of("+-*/%&|^~!<>=?.") == llvm::StringRef::npos ||
         llvm::is_contained({"sizeof", "do"}, word);
}

/// What is open inside one pair of brackets.
struct Level {
  std::size_t operators = 0;
  std::size_t branches = 0;
};

void advance(std::vector<Level>& levels, std::string_view word, std::string_view next) {
  const int nesting = nestingOf(word);
  if (nesting > 0)
    levels.push_back({word == "{" ? 0 : ++levels.back().operators});
  else if (nesting < 0 && levels.size() > 1)
    levels.pop_back();
  else if (isOperator(word))
    ++levels.back().operators;

  if (word == ",")
    levels.back().operators = 0;
  else if (word == ";" || word == "}")
    levels.back() = {.branches = next == "else" ? levels.back().branches + 1 : 0};
}

} // namespace

void checkDepth(const Program& program) {
  std::vector<Level> levels(1);
  for (const auto& [index, word] : llvm::enumerate(program.words)) {
    advance(levels, word.text, program.textAt(index + 1));
    const auto check = [&](std::size_t count, std::size_t limit, std::string_view what) {
      if (count > limit)
        fail(ExitStatus::BadInput, "{}:{}: more than {} {}", program.files[word.file], word.line,
             limit, what);
    };
    check(levels.size() - 1, maxNesting, "nested brackets");
    check(levels.back().operators, maxOperators, "operators in one expression");
    check(levels.back().branches, maxBranches, "branches in one chain of `else if`");
  }
}

} // namespace cureduce::frontend
