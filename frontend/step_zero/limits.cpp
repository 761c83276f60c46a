#include "frontend/step_zero/limits.h"

#include "kernel/error.h"

namespace cureduce::frontend {
namespace {

bool isOperator(const std::string& word) {
  return !word.empty() && llvm::isPunct(word.front()) && llvm::isPunct(word.back()) &&
         llvm::StringRef("_\"'#").find(word.front()) == llvm::StringRef::npos;
}

} // namespace

void checkDepth(const Program& program) {
  // The operators of the open expression, for each bracket that is open.
  std::vector<std::size_t> operators = {0};
  for (const Word& word : program.words) {
    const int nesting = nestingOf(word.text);
    if (nesting > 0)
      operators.push_back(word.text == "{" ? 0 : ++operators.back());
    else if (nesting < 0 && operators.size() > 1)
      operators.pop_back();
    else if (isOperator(word.text))
      ++operators.back();
    if (word.text == ";" || word.text == "," || word.text == "}" || word.text == "case")
      operators.back() = 0;

    if (operators.size() > maxNesting + 1)
      fail(ExitStatus::BadInput, "{}:{}: brackets are nested more than {} deep",
           program.files[word.file], word.line, maxNesting);
    if (operators.back() > maxOperators)
      fail(ExitStatus::BadInput, "{}:{}: an expression has more than {} operators",
           program.files[word.file], word.line, maxOperators);
  }
}

} // namespace cureduce::frontend
