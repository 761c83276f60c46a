// Takes the user's words out of a source's strings, and out of the text of its `asm` statements.

#include "transforms/rewrite/edits.h"

#include <llvm/Support/Regex.h>

namespace cureduce::transforms::twins {
namespace {

using namespace clang;

/// Keeps the length, the escapes and the conversions of `printf`.
std::string blanked(StringRef literal) {
  static const llvm::Regex kept(R"(^(\\x[0-9a-fA-F]+|\\[0-7]+|\\.|%[-+ #0-9.*hlzjt]*[a-zA-Z]))");
  std::string text = literal.take_front(literal.find('"')).str();
  for (StringRef rest = literal.substr(text.size()); !rest.empty();) {
    llvm::SmallVector<StringRef> match;
    const bool keeps = kept.match(rest, &match);
    const bool isWord = llvm::isAlnum(rest.front()) || !llvm::isASCII(rest.front());
    text += keeps ? match[0].str() : std::string(1, isWord ? 'x' : rest.front());
    rest = rest.drop_front(keeps ? match[0].size() : 1);
  }
  return text;
}

template <class Change>
std::string withEachMatch(const llvm::Regex& pattern, StringRef text, Change change) {
  std::string changed;
  for (llvm::SmallVector<StringRef> match; pattern.match(text, &match);) {
    changed += std::string(text.begin(), match[0].begin()) + change(match);
    text = text.substr(match[0].end() - text.begin());
  }
  return changed + text.str();
}

/// PTX without its comments, and with neutral names for its own registers and labels.
std::string neutralPtx(StringRef ptx, std::map<std::string, std::string>& names) {
  static const llvm::Regex comment("//[^\n]*|/[*]([^*]|[*]+[^*/])*[*]+/");
  static const llvm::Regex declaration(
      R"(\.(reg|local|shared|param)[^;]*;|[[:alpha:]_$][[:alnum:]_$]*(%=)?:[^:])");
  static const llvm::Regex word(R"((\.|::)?[[:alpha:]_$][[:alnum:]_$]*)");

  const std::string code = withEachMatch(comment, ptx, [](auto&) { return std::string(); });
  withEachMatch(declaration, code, [&](auto& declared) {
    return withEachMatch(word, declared[0], [&](auto& name) {
      if (name[1].empty())
        names.try_emplace(name[0].str(), fmt::format("t{}_", names.size()));
      return std::string();
    });
  });
  return withEachMatch(word, code, [&](auto& name) {
    // A register that is declared as `r<4>` is used as `r0`.
    for (const StringRef stem : {name[0], name[0].rtrim("0123456789")})
      if (const auto known = names.find(stem.str()); known != names.end())
        return known->second + name[0].substr(stem.size()).str();
    return name[0].str();
  });
}

} // namespace

Edits blankStrings(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edit edit;
  std::vector<Range> statements;
  std::map<std::string, std::string> ptxNames;
  for (const GCCAsmStmt* statement : syntax.all<GCCAsmStmt>()) {
    statements.push_back(syntax.rangeOf(*statement));
    const std::string ptx = statement->getAsmString();
    const std::string neutral = neutralPtx(ptx, ptxNames);
    if (const auto range = syntax.rangeOf(statement->getAsmStringExpr()->getSourceRange());
        range && neutral != ptx)
      edit.replace(*range, {fmt::format("{:?}", neutral)});
  }
  for (const Range token : syntax.tokens()) {
    const StringRef text = syntax.text(token);
    if (text.ends_with('"') && syntax.text(syntax.tokenBefore(token.begin)) != "extern" &&
        std::ranges::none_of(statements, [&](Range each) { return each.contains(token); }))
      edit.replace(token, {blanked(text)});
  }
  return unlessEmpty(std::move(edit));
}

} // namespace cureduce::transforms::twins
