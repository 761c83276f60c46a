// Does without CUB or cooperative groups, in one edit: their headers cost seconds for each compile.
// A collective gives the thread its own value, and the library's objects and storage go. Where the
// bug needs one call of the library, the others can still go one by one.

#include "transforms/cuda/calls.h"
#include "transforms/rewrite/aggregates.h"
#include "transforms/rewrite/edits.h"
#include "transforms/rewrite/removal.h"
#include "transforms/rewrite/substitution.h"

namespace cureduce::transforms::cuda {
namespace {

using namespace clang;

constexpr CallPattern cubCalls[] = {
    {"InclusiveSum", "$2 = $1 = $0"},
    {"Inclusive*", "$1 = $0"},
    {"ExclusiveSum", "$1 = ($2 = $0, 0)"},
    {"Exclusive*", "$1 = {}"},
    {"Load", "memcpy($1, $0 + threadIdx.x * (sizeof $1 / sizeof $1[0]), sizeof $1)",
     Precedence::Postfix},
    {"Store", "memcpy($0 + threadIdx.x * (sizeof $1 / sizeof $1[0]), $1, sizeof $1)",
     Precedence::Postfix},
    {"ThreadLoad", "*$0"},
    {"ThreadStore", "*$0 = $1"},
    {"LaneId", "threadIdx.x % 32", Precedence::Multiplicative},
    {"*", "$0"},
};

constexpr CallPattern groupCalls[] = {
    {"sync", "__syncthreads()", Precedence::Postfix},
    {"thread_rank", "threadIdx.x", Precedence::Postfix},
    {"thread_index", "threadIdx", Precedence::Postfix},
    {"group_index", "blockIdx", Precedence::Postfix},
    {"group_dim", "blockDim", Precedence::Postfix},
    {"dim_threads", "blockDim", Precedence::Postfix},
    {"size", "blockDim.x", Precedence::Postfix},
    {"num_threads", "blockDim.x", Precedence::Postfix},
    {"meta_group_size", "1", Precedence::Postfix},
    {"exclusive_scan", "0", Precedence::Postfix},
    {"*", "$0"},
    {"*", "0", Precedence::Postfix},
};

/// For a failure that needs the threads of a warp to meet.
constexpr CallPattern tileCalls[] = {
    {"sync", "__syncwarp()", Precedence::Postfix},
    {"thread_rank", "threadIdx.x % 32", Precedence::Multiplicative},
    {"size", "32", Precedence::Postfix},
    {"num_threads", "32", Precedence::Postfix},
    {"meta_group_rank", "threadIdx.x / 32", Precedence::Multiplicative},
    {"ballot", "__ballot_sync(~0, $0)", Precedence::Postfix},
    {"any", "__any_sync(~0, $0)", Precedence::Postfix},
    {"all", "__all_sync(~0, $0)", Precedence::Postfix},
    {"shfl", "__shfl_sync(~0, $0, $1)", Precedence::Postfix},
    {"shfl_up", "__shfl_up_sync(~0, $0, $1)", Precedence::Postfix},
    {"shfl_down", "__shfl_down_sync(~0, $0, $1)", Precedence::Postfix},
    {"shfl_xor", "__shfl_xor_sync(~0, $0, $1)", Precedence::Postfix},
};

struct Library {
  /// Its namespace, which its headers have in their paths too.
  std::string_view name;
  std::span<const CallPattern> calls;
  /// These go first for the members of a tile.
  std::span<const CallPattern> callsOfTiles;
};

constexpr Library libraries[] = {{"cub", cubCalls},
                                 {"cooperative_groups", groupCalls},
                                 {"cooperative_groups", groupCalls, tileCalls}};

/// The source's names for things of one library. Spellings are followed too, as in a template the
/// types are not known yet.
class Borrowed {
public:
  Borrowed(const Syntax& syntax, std::string_view library)
      : syntax_(syntax), library_(library), names_{std::string(library)} {
    for (const auto* declaration : syntax.all<NamedDecl>())
      if (isOfLibrary(*declaration)) {
        declarations_.push_back(declaration);
        if (!isa<UsingDirectiveDecl>(declaration))
          names_.insert(declaration->getNameAsString());
      }
  }

  const std::vector<const Decl*>& declarations() const { return declarations_; }

  /// Whether an expression stands for an object or a function of the library.
  bool opens(const Expr& value) const {
    const auto* call = dyn_cast<CallExpr>(&value);
    if (call && !call->isTypeDependent())
      return isInLibrary(recordOf(*call));
    return isNamedIn(syntax_.tokenAfter(syntax_.rangeOf(value).begin)) ||
           isInLibrary(recordOf(value));
  }

  bool isCalledBy(const CallExpr& call) const {
    return !isa<CXXOperatorCallExpr>(call) &&
           (isInLibrary(calleeOf(call)) || opens(*call.getCallee()));
  }

  bool isNamedIn(Range range) const {
    return llvm::any_of(syntax_.tokensIn(range), [&](Range token) {
      const std::string_view before = syntax_.text(syntax_.tokenBefore(token.begin));
      return names_.contains(syntax_.text(token)) && before != "." && before != "->";
    });
  }

private:
  bool isInLibrary(const NamedDecl* declaration) const {
    return declaration &&
           declaration->getQualifiedNameAsString().starts_with(fmt::format("{}::", library_));
  }

  bool isOfLibrary(const NamedDecl& declaration) const {
    const Range range = syntax_.rangeOf(declaration);
    if (isa<TypedefNameDecl, NamespaceAliasDecl, UsingDirectiveDecl, UsingDecl>(declaration))
      return isNamedIn(range);
    if (!isa<VarDecl, FieldDecl>(declaration))
      return false;
    const TokenView tokens(syntax_);
    const QualType type = cast<ValueDecl>(declaration).getType().getNonReferenceType();
    return isInLibrary(type->getBaseElementTypeUnsafe()->getAsTagDecl()) ||
           isNamedIn({range.begin, tokens.range(tokens.at(declaration.getLocation())).begin});
  }

  const Syntax& syntax_;
  std::string_view library_;
  std::set<std::string, std::less<>> names_;
  std::vector<const Decl*> declarations_;
};

std::vector<Range> headersOf(const Syntax& syntax, const Library& library) {
  return inclusionsOf(syntax, fmt::format("<{}", library.name));
}

/// None for a call that gives an object of the library.
std::optional<Code> plainCodeFor(const Syntax& syntax, const Library& library,
                                 const Borrowed& borrowed, const CallExpr& call) {
  if (!call.isTypeDependent() && borrowed.opens(call))
    return std::nullopt;
  std::vector<const Expr*> data = writtenArguments(syntax, call);
  std::erase_if(data, [&](const Expr* argument) { return borrowed.opens(*argument); });
  const auto* member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
  const CXXRecordDecl* owner =
      member ? member->getBase()->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl() : nullptr;
  std::optional<Code> code;
  if (owner != nullptr && owner->getName().contains("tile"))
    code = plainCode(syntax, library.callsOfTiles, calleeName(call), data);
  if (!code)
    code = plainCode(syntax, library.calls, calleeName(call), data);
  return code;
}

std::optional<Edit> drop(const Syntax& syntax, const Library& library) {
  const std::vector<Range> inclusions = headersOf(syntax, library);
  if (inclusions.empty())
    return std::nullopt;
  const Borrowed borrowed(syntax, library.name);
  Edit edit = removeDeclarations(syntax, borrowed.declarations());
  for (const Range line : inclusions)
    edit.remove(line);
  Rewrites calls;
  for (const auto* call : syntax.all<CallExpr>()) {
    if (!borrowed.isCalledBy(*call))
      continue;
    if (const std::optional<Code> code = plainCodeFor(syntax, library, borrowed, *call))
      calls.emplace_back(call, *code);
    else if (syntax.isStatement(*call))
      edit.replacements.push_back(removeStatement(syntax, *call));
  }
  replaceExpressions(syntax, calls, edit);
  const auto isLeft = [&](Range token) {
    return borrowed.isNamedIn(token) && !covers(edit, token);
  };
  return llvm::any_of(syntax.tokens(), isLeft) ? std::nullopt : std::optional(edit);
}

} // namespace

Edits dropLibraries(const Subject& subject) {
  Edits edits;
  for (const Library& library : libraries)
    if (auto edit = drop(subject.syntax, library))
      addOnce(edits, std::move(*edit));
  return edits;
}

Edits dropLibraryCalls(const Subject& subject) {
  const Syntax& syntax = subject.syntax;
  Edits edits;
  for (const Library& library : libraries) {
    if (headersOf(syntax, library).empty())
      continue;
    const Borrowed borrowed(syntax, library.name);
    for (const auto* call : syntax.all<CallExpr>())
      if (borrowed.isCalledBy(*call))
        if (const std::optional<Code> code = plainCodeFor(syntax, library, borrowed, *call))
          addOnce(edits, editOf(replaceExpression(syntax, *call, *code)));
  }
  return edits;
}

} // namespace cureduce::transforms::cuda
