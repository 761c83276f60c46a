#include "frontend/step_zero/prune.h"

#include "frontend/declarations.h"
#include "frontend/preambles.h"
#include "frontend/step_zero/stand_ins.h"
#include "frontend/step_zero/toolkit_headers.h"

#include <clang/AST/ASTLambda.h>

namespace cureduce::frontend {
namespace {

void eraseUnneeded(Program& program, const Needs& needs) {
  for (const auto& [index, word] : llvm::enumerate(program.words)) {
    const bool stays = word.kind == Word::Kind::Token || word.kind == Word::Kind::Pragma;
    if (!(needs.words[index] && stays) && !word.text.starts_with("#pragma pack"))
      word.text.clear();
  }
}

bool lacksExecutionSpace(const clang::FunctionDecl& function) {
  return !hasWritten<clang::CUDADeviceAttr>(function) &&
         !function.hasAttr<clang::CUDAGlobalAttr>() && !function.isDefaulted() &&
         !function.isDeleted() && !function.isImplicit() &&
         !clang::isLambdaCallOperator(&function) &&
         !llvm::isa<clang::CXXDeductionGuideDecl>(function);
}

/// nvcc lets device code use an unmarked function in constant expressions and in `decltype`, and
/// call one that is `constexpr`. NVRTC refuses even to read its declaration.
void markForDevice(Program& program, const Survey& survey, const Needs& needs) {
  std::set<std::size_t> marked;
  for (const clang::FunctionDecl* function : needs.functions)
    for (const clang::FunctionDecl* declaration : function->redecls()) {
      const auto start = survey.wordAt(declaration->getInnerLocStart());
      if (!start || !lacksExecutionSpace(*declaration) || !marked.insert(*start).second)
        continue;
      if (std::string& text = program.words[*start].text; !text.empty())
        text.insert(0, hasWritten<clang::CUDAHostAttr>(*declaration) ? "__device__ "
                                                                     : "__host__ __device__ ");
    }
}

void startParagraph(std::vector<Word>& words) {
  if (!words.empty())
    words.front().gap = Word::Gap::BlankLine;
}

} // namespace

void prune(Program& program, const Survey& survey, const Needs& needs, const Toolkit& toolkit) {
  std::vector<Word> head = toolkitHeadersFor(program, survey, needs, toolkit);
  const bool hasLibraries = libraryFor(print(head, {}).source.text, {}) == Library::Host;
  eraseUnneeded(program, needs);
  StandIns standIns = replaceStandardNames(program, survey, needs, toolkit, hasLibraries);
  markForDevice(program, survey, needs);

  for (const Word& line : head)
    std::erase_if(standIns.includes, [&](const Word& other) { return other.text == line.text; });
  head.insert(std::ranges::find(head, Word::Kind::Include, &Word::kind), standIns.includes.begin(),
              standIns.includes.end());
  startParagraph(standIns.declarations);
  llvm::append_range(head, standIns.declarations);
  startParagraph(program.words);
  program.words.insert(program.words.begin(), head.begin(), head.end());
}

} // namespace cureduce::frontend
