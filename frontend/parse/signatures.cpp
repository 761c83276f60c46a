#include "frontend/parse/signatures.h"

#include "frontend/kernels.h"
#include "frontend/parse/declarations.h"
#include "kernel/values/descriptor_types.h"
#include "kernel/values/element_types.h"
#include "support/limits.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>

namespace cureduce::frontend {
namespace {

class TypeTable {
public:
  TypeTable(clang::ASTContext& ast, std::vector<Type>& types) : ast_(ast), types_(types) {}

  TypeId idOf(clang::QualType written) {
    const clang::QualType type = written.getCanonicalType().getUnqualifiedType();
    if (const auto* record = type->getAsRecordDecl();
        record != nullptr && record->getName() == "CUtensorMap_st")
      return addTensorMapType(types_);
    // A handle is a plain integer, which only its typedef tells.
    for (const auto* alias = written->getAs<clang::TypedefType>(); alias != nullptr;
         alias = alias->desugar()->getAs<clang::TypedefType>()) {
      const llvm::StringRef name = alias->getDecl()->getName();
      if (name == "cudaTextureObject_t" || name == "CUtexObject")
        return addHandleType(types_, textureKey);
      if (name == "cudaSurfaceObject_t" || name == "CUsurfObject")
        return addHandleType(types_, surfaceKey);
    }
    const auto [entry, isNew] = ids_.try_emplace(type.getTypePtr(), types_.size());
    const TypeId id = entry->second;
    if (isNew) {
      // The slot comes first, as a struct may point to itself.
      types_.emplace_back();
      Type described = describe(type);
      types_[id] = std::move(described);
    }
    return id;
  }

private:
  Type describe(clang::QualType type) {
    Type result{.spelling = type.getAsString(spellingPolicy(ast_))};
    if (type->isIncompleteType() || type->isFunctionType())
      return result;
    result.size = ast_.getTypeSizeInChars(type).getQuantity();
    result.alignment = ast_.getTypeAlignInChars(type).getQuantity();
    result.kind = kindOf(type);
    if (result.kind == Type::Kind::Pointer) {
      const clang::QualType pointee = type->isNullPtrType() ? ast_.VoidTy : type->getPointeeType();
      result.element = idOf(pointee);
      result.pointsToConst = ast_.getBaseElementType(pointee).isConstQualified();
    } else if (const auto* array = ast_.getAsConstantArrayType(type)) {
      result.element = idOf(array->getElementType());
      result.count = array->getZExtSize();
    } else if (const auto* record = type->getAsCXXRecordDecl();
               record && result.kind == Type::Kind::Struct) {
      result.isUnion = record->isUnion();
      addMembers(*record, 0, result.members);
      numberNamesakes(result.members);
    } else if (const auto* enumeration = type->getAsEnumDecl()) {
      for (const clang::EnumConstantDecl* constant : enumeration->enumerators())
        result.enumerators.push_back({constant->getNameAsString(), valueOf(*constant)});
    }
    return result;
  }

  static __int128 valueOf(const clang::EnumConstantDecl& constant) {
    const llvm::APSInt value = constant.getInitVal().extOrTrunc(64);
    return value.isSigned() ? __int128{value.getSExtValue()} : __int128{value.getZExtValue()};
  }

  static Type::Kind kindOf(clang::QualType type) {
    if (const auto* enumeration = type->getAsEnumDecl())
      return kindOf(enumeration->getIntegerType());
    const auto* record = type->getAsRecordDecl();
    const llvm::StringRef name = record ? record->getName() : "";
    if (name == "__half" || type->isFloat16Type() || type->isHalfType())
      return Type::Kind::Half;
    if (name == "__nv_bfloat16" || type->isBFloat16Type())
      return Type::Kind::BFloat16;
    if (type->isBooleanType())
      return Type::Kind::Bool;
    if (type->isIntegerType() || type->isMemberDataPointerType())
      return type->isUnsignedIntegerType() ? Type::Kind::Unsigned : Type::Kind::Signed;
    if (type->isRealFloatingType())
      return Type::Kind::Float;
    if (type->isPointerOrReferenceType() || type->isNullPtrType())
      return Type::Kind::Pointer;
    return type->isConstantArrayType() ? Type::Kind::Array : Type::Kind::Struct;
  }

  /// Bases may have members of one name, as those of a tuple do, and a case knows only names.
  static void numberNamesakes(std::vector<Member>& members) {
    std::map<std::string, unsigned> uses;
    for (const Member& member : members)
      ++uses[member.name];
    for (Member& member : members)
      if (const std::string shared = member.name; uses[shared] > 1)
        for (unsigned number = 1; !uses.emplace(member.name, 1).second; ++number)
          member.name = fmt::format("{}_{}", shared, number);
  }

  void addMembers(const clang::CXXRecordDecl& record, std::uint64_t start,
                  std::vector<Member>& members) {
    const clang::ASTRecordLayout& layout = ast_.getASTRecordLayout(&record);
    for (const clang::CXXBaseSpecifier& specifier : record.bases())
      if (const auto* base = specifier.getType()->getAsCXXRecordDecl(); !specifier.isVirtual())
        addMembers(*base, start + ast_.toBits(layout.getBaseClassOffset(base)), members);
    for (const clang::FieldDecl* field : record.fields()) {
      const std::uint64_t offset = start + layout.getFieldOffset(field->getFieldIndex());
      if (field->isAnonymousStructOrUnion())
        addMembers(*field->getType()->getAsCXXRecordDecl(), offset, members);
      else if (field->getIdentifier())
        members.push_back(
            {field->getNameAsString(), idOf(field->getType()), offset,
             field->isBitField() ? std::optional(field->getBitWidthValue()) : std::nullopt});
    }
  }

  clang::ASTContext& ast_;
  std::vector<Type>& types_;
  std::map<const clang::Type*, TypeId> ids_;
};

std::string symbolOf(clang::MangleContext& mangler, const clang::GlobalDecl& global) {
  const auto* declaration = llvm::cast<clang::NamedDecl>(global.getDecl());
  if (!mangler.shouldMangleDeclName(declaration))
    return declaration->getNameAsString();
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  mangler.mangleName(global, stream);
  return symbol;
}

void checkSize(const Signature& signature, const std::vector<Variable>& variables,
               const Limit& limit) {
  std::uint64_t bytes = 0;
  for (const Variable& variable : variables)
    limit.enforce(bytes += signature.types[variable.type].size, variable.name);
}

std::optional<std::uint32_t> blockLimitOf(const clang::FunctionDecl& kernel) {
  const auto* bounds = kernel.getAttr<clang::CUDALaunchBoundsAttr>();
  if (bounds == nullptr)
    return std::nullopt;
  const std::int64_t threads =
      bounds->getMaxThreads()->EvaluateKnownConstInt(kernel.getASTContext()).getExtValue();
  return threads > 0 ? std::optional<std::uint32_t>(threads) : std::nullopt;
}

/// No host can reach a function's static variable, so the optimiser is free with it. Mostly it then
/// renames, resizes or removes the variable. But it turns a byte with two values into a flag, and
/// drops stores to a variable with pointers that nothing reads, and both keep their name and size.
bool keepsItsValue(const clang::VarDecl& variable, const std::vector<Type>& types, TypeId type) {
  return !variable.isStaticLocal() || (types[type].size > 1 && !holdsPointers(types, type) &&
                                       variable.getType()->isStandardLayoutType());
}

std::string outputNameOf(const clang::VarDecl& variable, const Signature& signature) {
  const clang::FunctionDecl* outermost = nullptr;
  for (const clang::DeclContext* scope = variable.getDeclContext(); scope != nullptr;
       scope = scope->getParent())
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(scope))
      outermost = function;
  if (outermost != nullptr)
    return nameExpression(*outermost) + "::" + variable.getNameAsString();
  const std::string name = nameExpression(variable);
  return std::ranges::count(signature.parameters, name, &Variable::name) != 0 ? "::" + name : name;
}

void addOutputVariables(Signature& signature, clang::MangleContext& mangler, TypeTable& types) {
  std::map<std::string, int> uses;
  for (const clang::VarDecl* variable : changeableVariablesIn(mangler.getASTContext())) {
    const std::string name = outputNameOf(*variable, signature);
    const TypeId type = types.idOf(variable->getType());
    ++uses[name];
    if (signature.types[type].size != 0 && keepsItsValue(*variable, signature.types, type))
      signature.outputVariables.push_back({name, type, symbolOf(mangler, variable)});
  }
  // Two compilers need not number alike the variables of one name in one function.
  std::erase_if(signature.outputVariables,
                [&](const Variable& variable) { return uses[variable.name] > 1; });
}

} // namespace

Signature signatureOf(const clang::FunctionDecl& kernel, const std::string& name) {
  clang::ASTContext& ast = kernel.getASTContext();
  const std::unique_ptr<clang::MangleContext> mangler(ast.createMangleContext());
  Signature signature{
      .kernel = !name.empty()                            ? name
                : kernel.getPrimaryTemplate() != nullptr ? nameExpression(kernel)
                                                         : unambiguousName(kernel),
      .symbol = symbolOf(*mangler, {&kernel, clang::KernelReferenceKind::Kernel}),
      .blockLimit = blockLimitOf(kernel),
  };
  TypeTable types(ast, signature.types);

  std::map<std::string, int> uses;
  for (const clang::ParmVarDecl* parameter : kernel.parameters())
    ++uses[parameter->getNameAsString()];
  for (const auto& [index, parameter] : llvm::enumerate(kernel.parameters())) {
    // The parameters of a pack all have the same name.
    const std::string written = parameter->getNameAsString();
    const bool isNamed = !written.empty() && uses[written] == 1;
    signature.parameters.push_back(
        {isNamed ? written : fmt::format("arg{}", index), types.idOf(parameter->getType())});
  }

  for (const clang::VarDecl* global : globalsIn(ast))
    signature.globals.push_back(
        {nameExpression(*global), types.idOf(global->getType()), symbolOf(*mangler, global)});
  addOutputVariables(signature, *mangler, types);
  checkSize(signature, signature.parameters, limits::parameterBytes);
  checkSize(signature, signature.globals, limits::globalBytes);
  return signature;
}

} // namespace cureduce::frontend
