#include "frontend/step_zero/prune/host_callees.h"

#include "frontend/parse/declarations.h"

#include <llvm/Support/Regex.h>

namespace cureduce::frontend {
namespace {

/// From a function's name on. Braces before a comma or other braces initialise a member.
void emptyBody(Program& program, std::size_t name) {
  std::size_t opening = name;
  int depth = 0;
  for (std::size_t index = name; index < program.words.size(); ++index) {
    const std::string_view word = program.textAt(index);
    if (depth == 0 && word == "{")
      opening = index;
    depth += nestingOf(word);
    if (depth == 0 && word == "}" && !llvm::is_contained({",", "{"}, program.textAt(index + 1))) {
      program.erase(opening + 1, index);
      return;
    }
  }
}

} // namespace

std::set<std::size_t> keepOnHost(Program& program, const Survey& survey,
                                 const std::vector<HostCall>& calls) {
  std::set<std::size_t> starts;
  for (const HostCall& call : calls) {
    for (const clang::FunctionDecl* declaration : writtenFormOf(*call.callee)->redecls()) {
      const auto start = survey.wordAt(declaration->getInnerLocStart());
      if (!start || !starts.insert(*start).second || declaration->isConstexpr() ||
          program.textAt(*start).empty())
        continue;
      if (declaration->hasSkippedBody())
        emptyBody(program, *survey.wordAt(declaration->getLocation()));
      if (!hasWritten<clang::CUDAHostAttr>(*declaration))
        program.words[*start].text.insert(0, "__host__ ");
    }
  }
  return starts;
}

std::vector<Word> keepHostLibrary(const Program& program, std::set<std::string>& headers) {
  static const llvm::Regex standard(R"(^([a-z_]+|(std[a-z]+|ctype|inttypes|string|unistd)\.h)$)");
  // nvcc includes much of the library by itself.
  headers.insert("cstdlib");
  for (const std::string& header : llvm::make_first_range(program.inclusions))
    if (standard.match(header) || header.starts_with("thrust/"))
      headers.insert(header);
  for (const auto& [index, word] : llvm::enumerate(program.words))
    if (word.text == "std" && program.textAt(index - 1) == "namespace" &&
        program.textAt(index + 1) == ";")
      return {
          {"using namespace std;", Word::Kind::Token, Word::Gap::Line, "", word.file, word.line}};
  return {};
}

} // namespace cureduce::frontend
