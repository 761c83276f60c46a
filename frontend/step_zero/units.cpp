#include "frontend/step_zero/units.h"

#include "frontend/parse/declarations.h"

namespace cureduce::frontend {
namespace {

std::vector<std::string_view> wordsFrom(const Program& program, const std::string& path) {
  std::vector<bool> isSame;
  isSame.reserve(program.files.size());
  for (std::error_code absent; const std::string& file : program.files)
    isSame.push_back(fs::equivalent(file, path, absent));
  std::vector<std::string_view> texts;
  for (const Word& word : program.words)
    if (isSame[word.file])
      texts.emplace_back(word.text);
  return texts;
}

bool isPrivateToUnit(const clang::NamedDecl& declaration) {
  return declaration.getDeclContext()->getRedeclContext()->isFileContext() &&
         llvm::isa<clang::FunctionDecl, clang::VarDecl, clang::FunctionTemplateDecl>(declaration) &&
         !declaration.hasExternalFormalLinkage();
}

} // namespace

void addUnit(Program& program, Program unit, Frontend& frontend, const Compile& compile) {
  const Survey survey(frontend, compile, unit, Survey::HostCode::Skip);
  std::vector<bool> isShared;
  isShared.reserve(unit.files.size());
  for (const std::string& file : unit.files)
    isShared.push_back(!isShared.empty() && wordsFrom(program, file) == wordsFrom(unit, file));
  std::set<std::string_view> taken;
  for (const Word& word : program.words)
    taken.insert(word.text);

  std::set<std::string> clashing;
  std::set<std::size_t> notInlined;
  for (const clang::Decl* declaration : ownDeclarations(survey.ast())) {
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
    const std::optional<std::size_t> word = survey.wordAt(declaration->getLocation());
    if (named == nullptr || !word || isShared[unit.words[*word].file])
      continue;
    if (isPrivateToUnit(*named) && taken.contains(named->getNameAsString()))
      clashing.insert(named->getNameAsString());
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(named);
        function && function->isThisDeclarationADefinition() &&
        function->hasAttr<clang::CUDADeviceAttr>() && function->hasExternalFormalLinkage() &&
        !function->isInlined() && !function->isImplicit())
      notInlined.insert(*survey.wordAt(function->getInnerLocStart()));
  }

  const std::uint32_t firstFile = program.files.size();
  for (auto [index, word] : llvm::enumerate(unit.words)) {
    if (isShared[word.file])
      continue;
    word.file += firstFile;
    if (clashing.contains(word.text))
      word.text += fmt::format("_{}", firstFile);
    if (notInlined.contains(index)) {
      program.words.emplace_back(word).text = "__noinline__";
      word.gap = Word::Gap::Space;
    }
    program.words.push_back(std::move(word));
  }
  for (auto& [header, word] : unit.inclusions)
    word.file += firstFile;
  program.inclusions.merge(unit.inclusions);
  llvm::append_range(program.files, unit.files);
}

} // namespace cureduce::frontend
