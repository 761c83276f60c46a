#include "frontend/step_zero/prune/prune.h"

#include "frontend/parse/declarations.h"
#include "frontend/step_zero/prune/host_callees.h"
#include "frontend/step_zero/prune/stand_ins.h"
#include "frontend/step_zero/prune/toolkit_headers.h"

#include <clang/AST/ASTLambda.h>

namespace cureduce::frontend {
namespace {

void eraseUnneeded(Program& program, const Needs& needs) {
  for (const std::size_t end : needs.endsOfDroppedBodies)
    program.words[end].text = ";";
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
/// `marked` holds the first words of the declarations to leave alone.
void markForDevice(Program& program, const Survey& survey, const Needs& needs,
                   std::set<std::size_t> marked) {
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

/// The `#define`s that configure the headers, and then an `#include` of each.
std::vector<Word> linesFor(const std::set<std::string>& headers, std::vector<Word> definitions,
                           const Program& program) {
  std::vector<Word> lines = headers.empty() ? std::vector<Word>() : std::move(definitions);
  for (const std::string& header : headers) {
    const auto written = program.inclusions.find(header);
    lines.push_back(
        written != program.inclusions.end()
            ? written->second
            : Word{fmt::format("#include <{}>", header), Word::Kind::Include, {}, "", 0, 1});
  }
  for (Word& line : lines) {
    line.gap = Word::Gap::Line;
    line.indent.clear();
  }
  return lines;
}

/// No stand-in would see what the program adds to namespace std.
bool extendsLibrary(const Program& program, const Needs& needs) {
  for (std::size_t index = 0; index < program.words.size(); ++index)
    if (needs.words[index] && program.textAt(index) == "std" &&
        ((program.textAt(index - 1) == "namespace" && program.textAt(index + 1) == "{") ||
         (program.textAt(index - 1) == "struct" && program.textAt(index - 2) == ">")))
      return true;
  return false;
}

void prependParagraph(Program& program, const std::vector<Word>& lines) {
  program.words.front().gap = Word::Gap::BlankLine;
  program.words.insert(program.words.begin(), lines.begin(), lines.end());
}

} // namespace

bool prune(Program& program, const Survey& survey, const Needs& needs,
           const std::vector<HostCall>& hostCalls, const Toolkit& toolkit, bool keepsLibrary) {
  std::vector<Word> definitions;
  llvm::copy_if(program.words, std::back_inserter(definitions),
                [](const Word& word) { return word.kind == Word::Kind::Define; });
  std::set<std::string> headers = toolkitHeadersFor(program, survey, needs, toolkit);
  // Stand-ins run on the device, and would hide a call of the host's library.
  keepsLibrary |=
      extendsLibrary(program, needs) ||
      llvm::any_of(hostCalls, [](const HostCall& call) { return !isOwn(*call.callee); });
  std::vector<Word> standIns;
  if (keepsLibrary)
    standIns = keepHostLibrary(program, headers);
  eraseUnneeded(program, needs);
  if (!keepsLibrary)
    standIns = replaceStandardNames(program, survey, needs, toolkit, headers);
  markForDevice(program, survey, needs, keepOnHost(program, survey, hostCalls));
  prependParagraph(program, standIns);
  prependParagraph(program, linesFor(headers, std::move(definitions), program));
  return keepsLibrary;
}

} // namespace cureduce::frontend
