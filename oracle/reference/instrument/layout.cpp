#include "oracle/reference/instrument/layout.h"

namespace cureduce::checks {
namespace {

using enum ScalarKind;

/// A larger element counts as `Any` throughout.
constexpr std::uint64_t largestElement = 1 << 20;

ScalarKind kindOf(bool isPointer, bool isFloat, std::uint64_t bits) {
  if (isPointer)
    return Pointer;
  switch (bits) {
  case 16:
    return isFloat ? Any : Short;
  case 32:
    return isFloat ? Float : Int;
  case 64:
    return isFloat ? Double : Long;
  case 128:
    return Int128;
  default:
    return Any;
  }
}

llvm::StringRef nameOf(const llvm::MDOperand& typeNode) {
  return llvm::cast<llvm::MDString>(llvm::cast<llvm::MDNode>(typeNode)->getOperand(0))->getString();
}

/// `mangled` is how type-based alias analysis names a struct: "_ZTS4int4".
bool namesLibraryType(const clang::ASTContext& ast, llvm::StringRef mangled) {
  if (!mangled.consume_front("_ZTS"))
    return false;
  const clang::DeclarationName name = &ast.Idents.get(mangled.drop_while(llvm::isDigit));
  return llvm::any_of(ast.getTranslationUnitDecl()->lookup(name), [&](const clang::Decl* found) {
    return ast.getSourceManager().isInSystemHeader(found->getLocation());
  });
}

} // namespace

std::string_view wordsFor(ScalarKind kind) {
  static constexpr std::string_view words[] = {"bytes",       "a short", "an int",   "a 64-bit int",
                                               "an __int128", "a float", "a double", "a pointer"};
  return words[llvm::to_underlying(kind)];
}

ScalarKind accessedKind(const clang::ASTContext& ast, const llvm::Instruction& access) {
  // The tag holds the enclosing struct, then the scalar's own type.
  const llvm::MDNode* tag = access.getMetadata(llvm::LLVMContext::MD_tbaa);
  if (tag == nullptr || !llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) ||
      nameOf(tag->getOperand(1)) == "omnipotent char" ||
      namesLibraryType(ast, nameOf(tag->getOperand(0))))
    return Any;
  const llvm::Type* type = llvm::getLoadStoreType(&access);
  return type->isVectorTy()
             ? Any
             : kindOf(type->isPointerTy(), type->isFloatingPointTy(), type->getScalarSizeInBits());
}

bool isLibraryType(clang::QualType type) {
  const clang::RecordDecl* record = type->getAsRecordDecl();
  return record != nullptr &&
         record->getASTContext().getSourceManager().isInSystemHeader(record->getLocation());
}

Layout::Layout(const clang::ASTContext& ast, clang::QualType type) {
  const clang::QualType element = ast.getBaseElementType(type);
  if (element->isIncompleteType() || !element->isObjectType())
    return;
  const std::uint64_t size = ast.getTypeSizeInChars(element).getQuantity();
  if (size == 0 || size > largestElement)
    return;
  bytes_.assign(size, std::nullopt);
  fill(ast, element, 0);
}

void Layout::fill(const clang::ASTContext& ast, clang::QualType type, std::uint64_t offset) {
  if (type->isIncompleteType())
    return;
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (const clang::ConstantArrayType* array = ast.getAsConstantArrayType(type)) {
    const std::uint64_t stride = ast.getTypeSizeInChars(array->getElementType()).getQuantity();
    for (std::uint64_t index = 0; index < array->getZExtSize(); ++index)
      fill(ast, array->getElementType(), offset + index * stride);
  } else if (record != nullptr && !record->isUnion() && !record->isDynamicClass() &&
             !isLibraryType(type)) {
    fillRecord(*record, offset);
  } else {
    const std::uint64_t bits = ast.getTypeSize(type);
    const bool isScalar = type->isPointerType() || type->isRealType() || type->isEnumeralType();
    std::fill_n(bytes_.begin() + offset, std::min(bits / 8, bytes_.size() - offset),
                isScalar ? kindOf(type->isPointerType(), type->isFloatingType(), bits) : Any);
  }
}

void Layout::fillRecord(const clang::CXXRecordDecl& record, std::uint64_t offset) {
  const clang::ASTContext& ast = record.getASTContext();
  const clang::ASTRecordLayout& places = ast.getASTRecordLayout(&record);
  for (const clang::CXXBaseSpecifier& base : record.bases())
    fill(ast, base.getType(),
         offset + places.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity());
  for (const clang::FieldDecl* field : record.fields()) {
    const std::uint64_t bit = 8 * offset + places.getFieldOffset(field->getFieldIndex());
    if (field->isBitField())
      std::fill(bytes_.begin() + bit / 8,
                bytes_.begin() + llvm::divideCeil(bit + field->getBitWidthValue(), 8), Any);
    else
      fill(ast, field->getType(), bit / 8);
  }
}

} // namespace cureduce::checks
