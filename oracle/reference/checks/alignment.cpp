// NVIDIA's compiler accesses an object as widely as its type's alignment allows. The emulator
// checks each PTX access, which leaves those that Clang makes narrower.

#include "oracle/reference/checks/checks.h"
#include "oracle/reference/instrument/accesses.h"
#include "oracle/reference/instrument/source_walk.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cureduce::checks {
namespace {

using Alignments = std::map<const llvm::Instruction*, llvm::Align>;

/// The type as which a cast views memory; null for other nodes.
clang::QualType viewedType(const clang::Stmt& node) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(&node);
  if (cast != nullptr && cast->getCastKind() == clang::CK_LValueBitCast)
    return cast->getType();
  if (cast != nullptr && cast->getCastKind() == clang::CK_BitCast)
    return cast->getType()->getPointeeType();
  return {};
}

bool usesPackedMember(const clang::ASTContext& ast, const clang::Stmt& statement) {
  bool found = false;
  forEachEvaluated(ast, statement, [&](Path path) {
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(path.back()))
      if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()))
        found = found || (!field->isBitField() && !field->getType()->isIncompleteType() &&
                          ast.getDeclAlign(field) < ast.getTypeAlignInChars(field->getType()));
  });
  return found;
}

/// The full expression at the end of the path, or the declaration that holds it.
const clang::Stmt& wholeStatement(Path path) {
  while (path.size() > 1 && llvm::isa<clang::Expr, clang::DeclStmt>(path[path.size() - 2]))
    path = path.drop_back();
  return *path.back();
}

/// In `*(int*)(chars + i)` Clang trusts the array's alignment, where the cast promises the int's.
void addPromiseOfCast(const clang::ASTContext& ast, Path path, llvm::Function& function,
                      Alignments& promised) {
  const clang::QualType type = viewedType(*path.back());
  if (type.isNull() || type->isIncompleteType() || !type->isObjectType())
    return;
  const clang::TypeInfoChars layout = ast.getTypeInfoInChars(type);
  const llvm::Align alignment = layout.Align.getAsAlign();
  const clang::Stmt& statement = wholeStatement(path);
  if (alignment == 1 || usesPackedMember(ast, statement))
    return;
  for (const MemoryAccess& access :
       accessesOf(instructionsOf(ast, statement.getSourceRange(), function))) {
    const llvm::Instruction& step = access.instruction;
    const std::uint64_t size = access.fixedSize();
    llvm::Align& known = promised[&step];
    if (step.hasMetadata(llvm::LLVMContext::MD_tbaa) && std::has_single_bit(size))
      known = std::max(known, std::min(alignment, llvm::Align(size)));
    else if (step.hasMetadata(llvm::LLVMContext::MD_tbaa_struct) &&
             std::cmp_equal(size, layout.Width.getQuantity()))
      known = std::max(known, alignment);
  }
}

/// The objects that a pointer may lead into, as far as the arguments of direct calls tell.
llvm::SmallSetVector<llvm::Value*, 4> objectsBehind(const MemoryAccess& access) {
  llvm::SmallSetVector<llvm::Value*, 4> objects;
  objects.insert(access.object());
  for (std::size_t next = 0; next < objects.size(); ++next) {
    llvm::Value* object = objects[next];
    if (auto* join = llvm::dyn_cast<llvm::PHINode>(object))
      for (llvm::Value* incoming : join->incoming_values())
        objects.insert(llvm::getUnderlyingObject(incoming, /*MaxLookup=*/0));
    auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
    if (parameter == nullptr || parameter->hasByValAttr())
      continue;
    for (llvm::User* user : parameter->getParent()->users())
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user);
          call != nullptr && call->getCalledFunction() == parameter->getParent())
        objects.insert(
            llvm::getUnderlyingObject(call->getArgOperand(parameter->getArgNo()), /*MaxLookup=*/0));
  }
  return objects;
}

/// A variable that is declared with too little alignment gets enough on most days. It gets it
/// here, so that only the offset within it is judged.
void alignVariable(Instrumenter& instrumenter, const MemoryAccess& access, llvm::Value* object,
                   llvm::Align required) {
  auto* local = llvm::dyn_cast<llvm::AllocaInst>(object);
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object);
  if ((local == nullptr && (global == nullptr || global->isDeclaration())) ||
      object->getPointerAlignment(access.instruction.getDataLayout()) >= required)
    return;
  if (local != nullptr)
    local->setAlignment(required);
  else
    global->setAlignment(required);
  if (const clang::VarDecl* variable = instrumenter.variableIn(*object))
    instrumenter.warn({"under-aligned", cureduce::locationOf(access.instruction),
                       fmt::format("`{}` is accessed as if it were declared alignas({})",
                                   variable->getNameAsString(), required.value())});
}

void checkAccess(Instrumenter& instrumenter, const MemoryAccess& access, llvm::Align required) {
  for (llvm::Value* object : objectsBehind(access))
    alignVariable(instrumenter, access, object, required);
  const bool isCheckedByEmulator = !llvm::isa<llvm::MemIntrinsic>(access.instruction) &&
                                   required == access.alignment && required <= access.fixedSize();
  if (isCheckedByEmulator ||
      llvm::getKnownAlignment(access.pointer, access.instruction.getDataLayout()) >= required)
    return;
  llvm::IRBuilder<> builder(&access.instruction);
  llvm::Value* excess = builder.CreateAnd(
      builder.CreatePtrToInt(access.pointer, builder.getInt64Ty()), required.value() - 1);
  const auto wording = [writes = access.writes, required](Values values) {
    return fmt::format("a {} that needs an alignment of {} bytes is off by {}",
                       writes ? "write" : "read", required.value(), values[0]);
  };
  instrumenter.reportUnless(access.instruction, builder.CreateIsNull(excess),
                            {FindingKind::Misaligned, wording, {excess}});
}

} // namespace

void checkAlignment(Instrumenter& instrumenter) {
  for (const UserFunction& function : instrumenter.functions()) {
    Alignments promised;
    forEachEvaluated(function.declaration, [&](Path path) {
      addPromiseOfCast(instrumenter.ast(), path, function.ir, promised);
    });
    for (const MemoryAccess& access : accessesOf(function.ir))
      checkAccess(instrumenter, access, std::max(access.alignment, promised[&access.instruction]));
  }
}

} // namespace cureduce::checks
