#include "frontend/normal_form.h"

#include "frontend/tokens.h"

namespace cureduce {
namespace {

class Names : public clang::DynamicRecursiveASTVisitor {
public:
  explicit Names(const clang::ASTContext& ast) : sources_(ast.getSourceManager()) {
    ShouldVisitTemplateInstantiations = true;
    for (clang::Decl* declaration : ast.getTranslationUnitDecl()->noload_decls())
      if (isOwn(*declaration))
        TraverseDecl(declaration);
  }

  /// A variable `x` does not make the `x` of `threadIdx.x` the author's.
  bool isOwn(std::string_view name, std::uint32_t offset) const {
    return declared_.contains(name) && !libraryUses_.contains(offset);
  }

  bool VisitNamedDecl(clang::NamedDecl* declaration) override {
    if (declaration->getIdentifier() != nullptr && isOwn(*declaration))
      declared_.insert(declaration->getNameAsString());
    return true;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr* use) override {
    return noteUse(*use->getDecl(), use->getLocation());
  }
  bool VisitMemberExpr(clang::MemberExpr* use) override {
    return noteUse(*use->getMemberDecl(), use->getMemberLoc());
  }
  bool VisitMSPropertyRefExpr(clang::MSPropertyRefExpr* use) override {
    return noteUse(*use->getPropertyDecl(), use->getMemberLoc());
  }

private:
  bool isOwn(const clang::Decl& declaration) const {
    return sources_.isWrittenInMainFile(sources_.getFileLoc(declaration.getLocation()));
  }

  bool noteUse(const clang::Decl& target, clang::SourceLocation location) {
    location = sources_.getFileLoc(location);
    if (!isOwn(target) && sources_.isWrittenInMainFile(location))
      libraryUses_.insert(sources_.getFileOffset(location));
    return true;
  }

  const clang::SourceManager& sources_;
  std::set<std::string, std::less<>> declared_;
  std::set<std::uint32_t> libraryUses_;
};

} // namespace

std::string normalFormOf(Frontend& frontend, const Case& kernelCase) {
  const Unit unit = frontend.parse(kernelCase);
  const Names names(unit.ast());
  const std::string text = kernelCase.source.text + "\n" + unit.signature().kernel;
  std::map<std::string, std::size_t> numbers;
  std::string form;
  for (const Range range : tokensOf(text)) {
    std::string token = text.substr(range.begin, range.size());
    if (names.isOwn(token, range.begin))
      token = fmt::format("{}{}", ownNameMark,
                          numbers.try_emplace(token, numbers.size()).first->second);
    form += token + "\n";
  }
  return form;
}

} // namespace cureduce
