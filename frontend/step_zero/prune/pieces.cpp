#include "frontend/step_zero/prune/pieces.h"

#include "frontend/parse/declarations.h"

namespace cureduce::frontend {
namespace {

class Splitter {
public:
  template <class Declarations>
  Splitter(const Program& program, const Survey& survey, const Declarations& declarations)
      : program_(program) {
    for (const clang::Decl* declaration : declarations)
      if (const auto* tag = llvm::dyn_cast<clang::TagDecl>(declaration))
        if (const auto closing = survey.wordAt(tag->getBraceRange().getEnd()))
          tagEnds_.insert(*closing);
  }

  Pieces split(std::size_t begin, std::size_t end) const {
    Pieces pieces;
    std::vector<Piece> openScopes;
    for (std::size_t index = begin; index < end;) {
      if (const auto body = bodyOfScope(index)) {
        openScopes.push_back({index, *body});
        index = *body;
      } else if (closesScope(index) && !openScopes.empty()) {
        pieces.scopes.push_back({openScopes.back(), index++});
        openScopes.pop_back();
      } else {
        pieces.declarations.push_back({index, endOfDeclaration(index, end)});
        index = pieces.declarations.back().end;
      }
    }
    return pieces;
  }

private:
  bool closesScope(std::size_t index) const {
    return program_.textAt(index) == "}" || program_.textAt(index).ends_with("_NAMESPACE_END");
  }

  /// The word after the `{`, where a scope starts here. Thrust and CUB open theirs with macros,
  /// which stay as they are written.
  std::optional<std::size_t> bodyOfScope(std::size_t index) const {
    if (program_.textAt(index).ends_with("_NAMESPACE_BEGIN"))
      return index + 1;
    if (program_.textAt(index) == "extern" && program_.textAt(index + 2) == "{")
      return index + 3;
    if (program_.textAt(index) == "inline")
      ++index;
    if (program_.textAt(index) != "namespace")
      return std::nullopt;
    while (!llvm::is_contained({"{", ";", ""}, program_.textAt(index)))
      ++index;
    return program_.textAt(index) == "{" ? std::optional(index + 1) : std::nullopt;
  }

  std::size_t endOfDeclaration(std::size_t begin, std::size_t end) const {
    if (program_.words[begin].kind != Word::Kind::Token)
      return begin + 1;
    if (llvm::is_contained({"public", "protected", "private"}, program_.textAt(begin)))
      return std::min(begin + 2, end);
    int depth = 0;
    for (std::size_t index = begin; index < end; ++index) {
      const std::string_view word = program_.textAt(index);
      depth += nestingOf(word);
      if (depth <= 0 && (word == ";" || (word == "}" && !goesOnAfter(index))))
        return index + 1;
    }
    return end;
  }

  /// A declaration ends with a function's body, but not with a class's or with an initialiser.
  bool goesOnAfter(std::size_t brace) const {
    const std::string_view next = program_.textAt(brace + 1);
    return tagEnds_.contains(brace) || next == "catch" ||
           (!next.empty() && llvm::isPunct(next.front()) &&
            !llvm::StringRef("_#[:~}").contains(next.front()));
  }

  const Program& program_;
  std::set<std::size_t> tagEnds_;
};

} // namespace

std::optional<std::size_t> Pieces::indexOf(std::size_t word) const {
  const auto piece = std::ranges::upper_bound(declarations, word, {}, &Piece::end);
  if (piece == declarations.end() || !piece->contains(word))
    return std::nullopt;
  return piece - declarations.begin();
}

Pieces piecesOf(const Program& program, const Survey& survey) {
  return Splitter(program, survey, ownDeclarations(survey.ast())).split(0, program.words.size());
}

Pieces piecesOf(const Program& program, const Survey& survey, const clang::CXXRecordDecl& record) {
  const auto opening = survey.wordAt(record.getBraceRange().getBegin());
  const auto closing = survey.wordAt(record.getBraceRange().getEnd());
  if (!opening || !closing)
    return {};
  return Splitter(program, survey, record.decls()).split(*opening + 1, *closing);
}

} // namespace cureduce::frontend
