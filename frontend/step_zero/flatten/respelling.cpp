#include "frontend/step_zero/flatten/respelling.h"

namespace cureduce::frontend {
namespace {

/// It only silences warnings, and NVRTC does not know it.
constexpr std::string_view gnuExtension = "__extension__";

/// `%laneid` becomes `%%laneid`. An operand is `%1`, or `%n1` where it is negated.
std::string withEscapedRegisters(llvm::StringRef text) {
  std::string escaped;
  while (!text.empty()) {
    const bool isRegister = text.size() > 2 && text[0] == '%' &&
                            (llvm::isAlpha(text[1]) || text[1] == '_') &&
                            (text[1] != 'n' || !llvm::isDigit(text[2]));
    const std::size_t length = text.starts_with("%%") ? 2 : 1;
    escaped += isRegister ? "%%" : text.take_front(length);
    text = text.drop_front(length);
  }
  return escaped;
}

void escapeRegisters(Program& program, std::size_t keyword) {
  std::size_t begin = keyword + 1;
  while (program.textAt(begin).find("volatile") != std::string_view::npos)
    ++begin;
  if (program.textAt(begin++) != "(")
    return;
  std::size_t end = begin;
  while (program.textAt(end).ends_with('"'))
    ++end;
  // Without operands, Clang takes the text as it is.
  if (program.textAt(end).starts_with(':'))
    for (std::size_t index = begin; index < end; ++index)
      program.words[index].text = withEscapedRegisters(program.words[index].text);
}

/// nvcc ignores it where no loop follows, or where another one does.
bool isStrayUnroll(const Program& program, std::size_t index) {
  const std::string_view text = program.textAt(index);
  return (text.starts_with("#pragma unroll") || text == "#pragma nounroll") &&
         !llvm::is_contained({"for", "while", "do"}, program.textAt(index + 1));
}

/// `<< <` as some editors leave it, but not in `operator<< <T>`.
bool isSplitLaunch(const Program& program, std::size_t index) {
  return program.textAt(index) == "<<" && program.textAt(index + 1) == "<" &&
         program.textAt(index - 1) != "operator";
}

void joinLaunch(Program& program, std::size_t opening) {
  program.words[opening + 1].gap = Word::Gap::None;
  for (std::size_t index = opening; !llvm::is_contained({";", ""}, program.textAt(index)); ++index)
    if (program.textAt(index) == ">" && program.textAt(index - 1) == ">>")
      program.words[index].gap = Word::Gap::None;
}

} // namespace

void respellForClang(Program& program) {
  for (std::size_t index = 0; index < program.words.size(); ++index) {
    if (llvm::is_contained({"asm", "__asm", "__asm__"}, program.textAt(index)))
      escapeRegisters(program, index);
    else if (isStrayUnroll(program, index) || program.textAt(index) == gnuExtension)
      program.erase(index, index + 1);
    else if (isSplitLaunch(program, index))
      joinLaunch(program, index);
  }
  std::erase_if(program.words, [](const Word& word) { return word.text.empty(); });
}

} // namespace cureduce::frontend
