// Finds the `__restrict__` pointers, and marks where their scopes start and end. One that can live
// in a register gets labels. Any other is known by the place that holds it.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/labels.h"
#include "oracle/reference/observers/restrict_checker.h"

#include <clang/AST/RecordLayout.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cureduce::checks {
namespace {

/// Each pointer costs a scope in each thread.
constexpr std::uint64_t longestArray = 64;

void tellChecker(llvm::IRBuilderBase& builder, std::string_view event, unsigned number,
                 llvm::Value* holder) {
  emitMarker(builder, {fmt::format("{}.{}", RestrictChecker::channel, event),
                       {builder.getInt32(number), holder}});
}

/// The scope is the lifetime of `storage`, or else the function's run. `offset` is that of the
/// pointer in the storage, where it has no labels.
void markScope(llvm::Function& function, llvm::Value& storage, unsigned number,
               std::optional<std::uint64_t> offset = std::nullopt) {
  const auto mark = [&](llvm::Instruction& place, std::string_view event) {
    llvm::IRBuilder<> builder(&place);
    tellChecker(builder, event, number,
                offset ? builder.CreatePtrAdd(&storage, builder.getInt64(*offset))
                       : builder.getInt64(0));
  };
  bool hasLifetime = false;
  for (llvm::User* user : llvm::to_vector(storage.users()))
    if (auto* lifetime = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user)) {
      if (lifetime->getIntrinsicID() == llvm::Intrinsic::lifetime_start)
        mark(*lifetime->getNextNode(), RestrictChecker::openEvent);
      else
        mark(*lifetime, RestrictChecker::closeEvent);
      hasLifetime = true;
    }
  if (hasLifetime)
    return;
  mark(entryOf(function), RestrictChecker::openEvent);
  for (llvm::ReturnInst* exit : allOf<llvm::ReturnInst>(function))
    mark(*exit, RestrictChecker::closeEvent);
}

/// The declaration that gives an lvalue its type, unless that is a local's or a parameter's own.
const clang::ValueDecl* declarationOutside(const clang::Expr& lvalue, bool isWhole = true) {
  const clang::Expr* core = lvalue.IgnoreParenImpCasts();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(core))
    return member->getMemberDecl();
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(core))
    return declarationOutside(*element->getBase(), false);
  if (const auto* target = llvm::dyn_cast<clang::UnaryOperator>(core))
    return declarationOutside(*target->getSubExpr(), false);
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(core);
  const auto* variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable != nullptr && isWhole && variable->hasLocalStorage() ? nullptr : variable;
}

class ScopeFinder {
public:
  explicit ScopeFinder(Instrumenter& instrumenter) : instrumenter_(instrumenter) {}

  void addVariable(llvm::Function& function, llvm::Value& storage, const clang::VarDecl* variable) {
    const bool isOfKernel =
        llvm::is_contained(instrumenter_.kernel().declaration.parameters(), variable);
    // With one way into each buffer, a kernel cannot break the promise of its parameter.
    if (variable == nullptr || (isOfKernel && !instrumenter_.sharesBuffers()))
      return;
    const Holder holder{function, storage, *variable, variable->getNameAsString()};
    if (!variable->getType().isRestrictQualified() || variable->getType()->isArrayType()) {
      addMembers(holder, variable->getType());
      return;
    }
    const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&storage);
    if (local == nullptr || !llvm::isAllocaPromotable(local)) {
      addHolder(holder, isOfKernel);
      return;
    }
    const unsigned number = add({holder.name, instrumenter_.declarationOf(*variable), isOfKernel});
    for (llvm::User* user : storage.users())
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
        llvm::IRBuilder<> builder(store);
        store->setOperand(0, emitLabel(builder, store->getValueOperand(), number));
      }
    markScope(function, storage, number);
  }

  /// For `this`, and for a library's parameter.
  void addArgument(llvm::Argument& argument, Related declaration) {
    const unsigned number = add({argument.getName().str(), std::move(declaration)});
    labelArgument(argument, number);
    markScope(*argument.getParent(), argument, number);
  }

  /// A pointer in a global variable or in a buffer is in scope throughout the kernel.
  void addIfOutside(llvm::Function& function, const clang::Stmt& node) {
    const auto* read = llvm::dyn_cast<clang::ImplicitCastExpr>(&node);
    if (read == nullptr || read->getCastKind() != clang::CK_LValueToRValue ||
        !read->getSubExpr()->getType().isRestrictQualified())
      return;
    const clang::ValueDecl* declaration = declarationOutside(*read->getSubExpr());
    if (declaration == nullptr)
      return;
    const auto steps = instructionsOf(instrumenter_.ast(), read->getSourceRange(), function);
    const auto last = llvm::find_if(llvm::reverse(steps), llvm::IsaPred<llvm::LoadInst>);
    if (last == steps.rend())
      return;
    llvm::Value* holder = llvm::getLoadStorePointerOperand(*last);
    const llvm::Value* object = llvm::getUnderlyingObject(holder);
    if (llvm::isa<llvm::AllocaInst, llvm::Argument>(object) ||
        !(llvm::isa<llvm::GlobalVariable>(object) || instrumenter_.sharesBuffers()))
      return;
    const auto [known, isNew] = outside_.try_emplace(declaration, plan_.pointers.size());
    if (isNew) {
      llvm::Function& kernel = instrumenter_.kernel().ir;
      markScope(kernel, kernel,
                add({declaration->getNameAsString(), instrumenter_.declarationOf(*declaration),
                     /*isOfLaunch=*/true, /*isOutside=*/true}));
    }
    llvm::IRBuilder<> builder(*last);
    tellChecker(builder, RestrictChecker::outsideEvent, known->second, holder);
    plan_.hasHolders = true;
  }

  RestrictPlan take() && { return std::move(plan_); }

private:
  /// A local or a parameter, or a part of one.
  struct Holder {
    llvm::Function& function;
    llvm::Value& storage;
    const clang::NamedDecl& declaration;
    std::string name;
    std::uint64_t offset = 0;

    Holder part(const clang::NamedDecl& member, std::string_view path, std::uint64_t at) const {
      return {function, storage, member, name + std::string(path), offset + at};
    }
  };

  unsigned add(RestrictPlan::Pointer pointer) {
    plan_.pointers.push_back(std::move(pointer));
    return plan_.pointers.size() - 1;
  }

  void addHolder(const Holder& holder, bool isOfLaunch) {
    markScope(holder.function, holder.storage,
              add({holder.name, instrumenter_.declarationOf(holder.declaration), isOfLaunch}),
              holder.offset);
    plan_.hasHolders = true;
  }

  void addElements(const Holder& holder, const clang::ConstantArrayType& array) {
    const std::size_t before = plan_.pointers.size();
    const std::uint64_t stride =
        instrumenter_.ast().getTypeSizeInChars(array.getElementType()).getQuantity();
    for (std::uint64_t index = 0; index < std::min(array.getZExtSize(), longestArray); ++index) {
      addMembers(holder.part(holder.declaration, fmt::format("[{}]", index), index * stride),
                 array.getElementType());
      if (plan_.pointers.size() == before)
        return;
    }
    if (array.getZExtSize() > longestArray)
      instrumenter_.report(
          entryOf(holder.function),
          {.kind = FindingKind::Restrict,
           .wording = fmt::format("only the first {} elements of `{}` are followed", longestArray,
                                  holder.name),
           .location = instrumenter_.declarationOf(holder.declaration).location,
           .standing = Standing::BlindSpot});
  }

  /// What a lambda captures is a copy of a pointer, and no promise of its own.
  void addMembers(const Holder& holder, clang::QualType type) {
    const clang::ASTContext& ast = instrumenter_.ast();
    if (const clang::ConstantArrayType* array = ast.getAsConstantArrayType(type))
      return addElements(holder, *array);
    if (type.isRestrictQualified())
      return addHolder(holder, /*isOfLaunch=*/true);
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || record->isUnion() || record->isLambda())
      return;
    const clang::ASTRecordLayout& places = ast.getASTRecordLayout(record);
    for (const clang::CXXBaseSpecifier& base : record->bases())
      if (!base.isVirtual())
        addMembers(
            holder.part(
                holder.declaration, "",
                places.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity()),
            base.getType());
    for (const clang::FieldDecl* field : record->fields())
      addMembers(holder.part(*field, '.' + field->getNameAsString(),
                             places.getFieldOffset(field->getFieldIndex()) / 8),
                 field->getType());
  }

  Instrumenter& instrumenter_;
  RestrictPlan plan_;
  std::map<const clang::ValueDecl*, unsigned> outside_;
};

bool restrictsThis(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && method->getMethodQualifiers().hasRestrict();
}

} // namespace

RestrictPlan labelRestrictPointers(Instrumenter& instrumenter) {
  ScopeFinder finder(instrumenter);
  for (const UserFunction& function : instrumenter.functions()) {
    forEachEvaluated(function.declaration,
                     [&](Path path) { finder.addIfOutside(function.ir, *path.back()); });
    for (llvm::AllocaInst* local : allOf<llvm::AllocaInst>(function.ir))
      finder.addVariable(function.ir, *local, instrumenter.variableIn(*local));
    for (llvm::Argument& argument : function.ir.args())
      if (argument.hasByValAttr())
        finder.addVariable(function.ir, argument, instrumenter.parameterIn(argument));
      else if (argument.getName() == "this" && restrictsThis(function.declaration))
        finder.addArgument(argument, instrumenter.declarationOf(function.declaration));
  }
  for (llvm::Function& function : instrumenter.module())
    if (isLibraryCode(function))
      for (llvm::Argument& argument : function.args())
        if (argument.hasNoAliasAttr() && !argument.hasStructRetAttr())
          finder.addArgument(argument, {{}, "a function of the toolkit declares it so"});
  return std::move(finder).take();
}

} // namespace cureduce::checks
