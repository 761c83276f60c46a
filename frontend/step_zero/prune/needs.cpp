#include "frontend/step_zero/prune/needs.h"

#include "frontend/parse/declarations.h"

#include <clang/AST/DeclFriend.h>
#include <llvm/ADT/SetVector.h>

namespace cureduce::frontend {
namespace {

/// What is written for an instantiation; null for anything else.
const clang::NamedDecl* patternOf(const clang::NamedDecl& declaration) {
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
    return writtenFormOf(*function) != function ? writtenFormOf(*function) : nullptr;
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration))
    return variable->getTemplateInstantiationPattern();
  if (const auto* special = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration);
      special && !special->isExplicitSpecialization())
    return special->getSpecializedTemplate();
  return nullptr;
}

/// The class or variable template that a specialisation or a deduction guide belongs to.
const clang::TemplateDecl* templateOf(const clang::Decl& declaration) {
  if (const auto* record = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration))
    return record->isExplicitSpecialization() ? record->getSpecializedTemplate() : nullptr;
  if (const auto* variable = llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(&declaration))
    return variable->isExplicitSpecialization() ? variable->getSpecializedTemplate() : nullptr;
  const auto* guide =
      llvm::dyn_cast_or_null<clang::CXXDeductionGuideDecl>(declaration.getAsFunction());
  return guide && !guide->isImplicit() ? guide->getDeducedTemplate() : nullptr;
}

/// The template, or the member of a template, that an explicit specialisation replaces.
const clang::NamedDecl* generalFormOf(const clang::NamedDecl& declaration) {
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (function->getPrimaryTemplate() != nullptr)
      return function->getPrimaryTemplate();
    return function->getInstantiatedFromMemberFunction();
  }
  if (const auto* member = llvm::dyn_cast<clang::RedeclarableTemplateDecl>(&declaration))
    return member->getInstantiatedFromMemberTemplate();
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
  if (variable != nullptr && variable->getInstantiatedFromStaticDataMember() != nullptr)
    return variable->getInstantiatedFromStaticDataMember();
  return templateOf(declaration);
}

llvm::ArrayRef<clang::TemplateArgument> argumentsOf(const clang::Decl& declaration) {
  if (const auto* record = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&declaration))
    return record->getTemplateArgs().asArray();
  if (const auto* variable = llvm::dyn_cast<clang::VarTemplateSpecializationDecl>(&declaration))
    return variable->getTemplateArgs().asArray();
  return {};
}

/// Such as `friend void f();` or `void g(struct S*)`, which declare in passing.
bool isIncidental(const clang::Decl& declaration) {
  if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(&declaration))
    return !tag->isThisDeclarationADefinition() && !tag->isFreeStanding();
  return declaration.getFriendObjectKind() != clang::Decl::FOK_None ||
         declaration.isLocalExternDecl();
}

/// In libraries of templates, the bodies that nothing instantiates name nearly all the rest, host
/// code too. In a smaller source they stay, as the user wrote them.
constexpr std::size_t wordsOfHeavySource = 100'000;

class Closure {
public:
  Closure(const Program& program, const Survey& survey)
      : program_(program), survey_(survey), pieces_(piecesOf(program, survey)),
        contents_(pieces_.declarations.size()) {
    needs_.words.resize(program.words.size());
    for (const clang::Decl* declaration : ownDeclarations(survey.ast()))
      if (const auto piece = pieceOf(*declaration);
          piece && !llvm::isa<clang::LinkageSpecDecl>(declaration) && !declaration->isImplicit())
        contents_[*piece].push_back(declaration);
  }

  Needs of(const std::vector<const clang::NamedDecl*>& roots) {
    for (const clang::NamedDecl* root : roots)
      need(*root);
    while (!unread_.empty()) {
      while (!unread_.empty())
        read(*unread_.pop_back_val());
      keepCompanions();
    }
    keepScopes();
    dropUnusedMembers();
    for (const clang::FunctionDecl* function : idleBodies_)
      dropBody(*function);
    return std::move(needs_);
  }

private:
  std::optional<std::size_t> pieceOf(const clang::Decl& declaration) const {
    const auto word = survey_.wordAt(declaration.getLocation());
    return word ? pieces_.indexOf(*word) : std::nullopt;
  }

  bool isNeeded(const clang::Decl& declaration) const {
    return needed_.contains(declaration.getCanonicalDecl());
  }

  void need(const clang::NamedDecl& target) {
    if (!needed_.insert(target.getCanonicalDecl()).second)
      return;
    for (auto* scope = target.getDeclContext(); scope; scope = scope->getParent())
      if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope))
        usedNamespaces_.insert(space->getCanonicalDecl());

    if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(&target)) {
      if (const auto name = survey_.wordAt(space->getFirstDecl()->getLocation()))
        needs_.words[*name] = true;
    } else if (const clang::NamedDecl* pattern = patternOf(target); pattern && pattern != &target) {
      need(*pattern);
      // A library's template may call the user's functions, so its instantiations are read too.
      unread_.push_back(&target);
    } else {
      needWritten(target);
    }
  }

  void needWritten(const clang::NamedDecl& target) {
    if (const auto* described = llvm::dyn_cast<clang::TemplateDecl>(&target);
        described && described->getTemplatedDecl())
      need(*described->getTemplatedDecl());
    if (const clang::TemplateDecl* described = target.getDescribedTemplate())
      need(*described);
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&target);
    if (const clang::NamedDecl* general = generalFormOf(target))
      need(*general);
    if (function && isOwn(*function))
      needs_.functions.push_back(function);
    if (target.isImplicit() && function) {
      unread_.push_back(function);
      return;
    }
    for (const clang::Decl* declaration : target.redecls()) {
      if (const auto piece = pieceOf(*declaration); piece && !isIncidental(*declaration))
        keep(*piece);
      // Such a member was passed over when its class was read.
      if (isOwn(*declaration) && isOptional(*declaration))
        unread_.push_back(declaration);
    }
  }

  void keep(std::size_t index) {
    const Piece& piece = pieces_.declarations[index];
    if (needs_.words[piece.begin])
      return;
    for (std::size_t word = piece.begin; word < piece.end; ++word) {
      needs_.words[word] = true;
      keptNames_.insert(program_.textAt(word));
    }
    llvm::append_range(unread_, contents_[index]);
  }

  void read(const clang::Decl& declaration) {
    const Mentions mentions = mentionsIn(declaration, [&](const clang::FunctionDecl& function) {
      return program_.words.size() > wordsOfHeavySource && survey_.hasIdleBody(function);
    });
    llvm::append_range(idleBodies_, mentions.unreadBodies);
    for (const Reference& reference : mentions.references) {
      need(*reference.target);
      if (!isOwn(*reference.target) && survey_.wordAt(reference.location))
        needs_.libraryUses.push_back(reference);
    }
    dependentNames_.insert_range(mentions.dependentNames);
    for (const clang::NamedDecl* member : mentions.members) {
      if (isOptional(*member))
        optionalMembers_.insert(member);
      else if (isOwn(*member))
        need(*member);
    }
  }

  /// Declarations that nothing names, and that still decide what a name means.
  void keepCompanions() {
    for (const auto& [index, declarations] : llvm::enumerate(contents_))
      if (llvm::any_of(declarations, [&](auto* declaration) { return isCompanion(*declaration); }))
        keep(index);
    for (const clang::NamedDecl* member : optionalMembers_)
      if (!isForHost(*member) && dependentNames_.contains(member->getDeclName()))
        need(*member);
  }

  bool isCompanion(const clang::Decl& declaration) const {
    if (const auto* directive = llvm::dyn_cast<clang::UsingDirectiveDecl>(&declaration)) {
      const clang::NamespaceDecl* space = directive->getNominatedNamespace();
      return usedNamespaces_.contains(space->getCanonicalDecl()) && !space->isStdNamespace();
    }
    if (const auto* imported = llvm::dyn_cast<clang::UsingDecl>(&declaration))
      return llvm::any_of(imported->shadows(), [&](const clang::UsingShadowDecl* shadow) {
        return isNeeded(*shadow->getTargetDecl());
      });
    // A structured binding asks these two without naming them.
    if (const clang::TemplateDecl* primary = templateOf(declaration);
        primary && primary->isInStdNamespace() && primary->getName().starts_with("tuple_"))
      return llvm::all_of(argumentsOf(declaration), [&](auto& given) { return mayOccur(given); });
    if (const clang::TemplateDecl* primary = templateOf(declaration))
      return (isNeeded(*primary) ||
              (!isOwn(*primary) && !primary->isInStdNamespace() &&
               usedNamespaces_.contains(primary->getDeclContext()->getPrimaryContext()))) &&
             llvm::all_of(argumentsOf(declaration), [&](auto& given) { return mayOccur(given); });
    // Clang records no use of a faulty declaration. It stays, so that its own error is reported.
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(&declaration);
    return named && named->isInvalidDecl() && named->getIdentifier() && !isForHost(*named) &&
           !llvm::isa<clang::VarDecl>(named) && keptNames_.contains(named->getName());
  }

  /// A specialisation for a class that the kernel never meets cannot be chosen.
  bool mayOccur(const clang::TemplateArgument& argument) const {
    if (argument.getKind() != clang::TemplateArgument::Type)
      return true;
    if (const auto* pattern = argument.getAsType()->getAs<clang::TemplateSpecializationType>();
        pattern && argument.isDependent())
      if (const auto* named = llvm::dyn_cast_or_null<clang::ClassTemplateDecl>(
              pattern->getTemplateName().getAsTemplateDecl()))
        return !isOwn(*named) || isNeeded(*named);
    if (argument.isDependent())
      return true;
    const clang::TagDecl* tag = argument.getAsType()->getAsTagDecl();
    return !tag || isNeeded(*tag);
  }

  void keepScopes() {
    const auto words = needs_.words.begin();
    for (const Scope& scope : pieces_.scopes)
      if (std::find(words + scope.head.begin, words + scope.closing, true) !=
          words + scope.closing) {
        std::fill(words + scope.head.begin, words + scope.head.end, true);
        words[scope.closing] = true;
      }
  }

  void dropUnusedMembers() {
    for (const clang::NamedDecl* member : optionalMembers_) {
      const auto word = survey_.wordAt(member->getLocation());
      if (!word || isNeeded(*member))
        continue;
      const Pieces members = piecesOf(
          program_, survey_, *llvm::cast<clang::CXXRecordDecl>(member->getLexicalDeclContext()));
      if (const auto index = members.indexOf(*word))
        std::fill(needs_.words.begin() + members.declarations[*index].begin,
                  needs_.words.begin() + members.declarations[*index].end, false);
    }
  }

  void dropBody(const clang::FunctionDecl& function) {
    std::size_t begin = *survey_.wordAt(function.getBody()->getBeginLoc());
    const std::size_t last = *survey_.wordAt(function.getBody()->getEndLoc());
    if (llvm::isa<clang::CXXConstructorDecl>(function)) {
      int depth = 0;
      for (std::size_t word = *survey_.wordAt(function.getLocation()); word < begin; ++word)
        if (depth += nestingOf(program_.textAt(word)); depth == 0 && program_.textAt(word) == ":")
          begin = word;
    }
    std::fill(needs_.words.begin() + begin, needs_.words.begin() + last, false);
    needs_.endsOfDroppedBodies.push_back(last);
  }

  const Program& program_;
  const Survey& survey_;
  const Pieces pieces_;
  /// The declarations of each piece.
  std::vector<std::vector<const clang::Decl*>> contents_;
  llvm::DenseSet<const clang::Decl*> needed_;
  llvm::DenseSet<const clang::DeclContext*> usedNamespaces_;
  llvm::DenseSet<llvm::StringRef> keptNames_;
  llvm::DenseSet<clang::DeclarationName> dependentNames_;
  llvm::SmallVector<const clang::Decl*> unread_;
  llvm::SetVector<const clang::NamedDecl*> optionalMembers_;
  std::vector<const clang::FunctionDecl*> idleBodies_;
  Needs needs_;
};

} // namespace

Needs needsOf(const Program& program, const Survey& survey,
              const std::vector<const clang::NamedDecl*>& roots) {
  return Closure(program, survey).of(roots);
}

} // namespace cureduce::frontend
