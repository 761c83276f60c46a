#include "capture/layout.h"

#include "kernel/values/decoding.h"
#include "kernel/values/descriptor_types.h"

#include <deque>

namespace cureduce::capture {
namespace {

using Kind = Type::Kind;
using ByteSpan = std::span<const std::uint8_t>;

/// A long list would nest as deep in the case file.
constexpr std::ptrdiff_t longestOwnerName = 12;

class Arranger {
public:
  Arranger(Snapshot& snapshot, const Signature& signature, Reading reading, bool isPtx)
      : isPtx_(isPtx), types_(typesOf(signature)), map_(snapshot, types_, std::move(reading)) {}

  Layout run() {
    findOwners();
    Layout layout{.gaps = map_.gaps()};
    for (const Root* root : map_.roots())
      (root->stretch.empty() ? layout.arguments : layout.globals)[root->variable.name] =
          valueAt({root->variable.type}, root->bytes.bytes(), root->variable.name);
    for (const auto& [piece, name] : owners_)
      layout.pieces[name] = *piece;
    if (kept_.empty())
      return layout;

    Elements array;
    Fields words;
    for (const auto [index, piece] : llvm::enumerate(kept_))
      words.members.push_back(
          {keyOfKept(index), array.items.emplace_back(bufferOf(*piece, std::nullopt))});
    layout.globals[keeperName] = isPtx_ ? Value{std::move(words)} : Value{std::move(array)};
    layout.keeper = fmt::format("{} {}[{}];\n",
                                isPtx_ ? "\n.visible .global .align 8 .u64" : "__device__ void*",
                                keeperName, kept_.size());
    return layout;
  }

private:
  /// In PTX, a pointer is named by its offset.
  std::string keyOfKept(std::size_t index) const {
    return std::to_string(index * (isPtx_ ? sizeof(Address) : 1));
  }

  /// Breadth first, so that each buffer gets the shortest name.
  void findOwners() {
    for (const Root* root : map_.roots())
      claimFrom(root->variable.type, root->bytes.bytes(), root->variable.name);
    while (!unscanned_.empty() || !met_.empty()) {
      std::deque<const Piece*>& queue = unscanned_.empty() ? met_ : unscanned_;
      const Piece* piece = queue.front();
      queue.pop_front();
      if (&queue == &unscanned_)
        forEachTableElement(*piece, [&](ByteSpan bytes, const std::string& name) {
          claimFrom(piece->element, bytes, name);
        });
      else if (claim(piece, fmt::format("{}.{}", keeperName, keyOfKept(kept_.size()))))
        kept_.push_back(piece);
    }
  }

  void claimFrom(TypeId type, ByteSpan bytes, const std::string& name) {
    map_.forEachPointer(type, bytes, name, [&](const Pointer& pointer) {
      const Piece* piece = map_.pieceFor(pointer);
      if (piece == nullptr)
        return;
      if (pointer.address == piece->stretch.begin &&
          std::ranges::count(pointer.name, '.') < longestOwnerName)
        claim(piece, pointer.name);
      else
        met_.push_back(piece);
    });
  }

  bool claim(const Piece* piece, const std::string& name) {
    const bool isNew = owners_.emplace(piece, name).second;
    if (isNew)
      unscanned_.push_back(piece);
    return isNew;
  }

  /// Up to the last that is not zero; none where they hold no pointers.
  void forEachTableElement(const Piece& piece,
                           llvm::function_ref<void(ByteSpan, const std::string&)> visit) const {
    if (!holdsPointers(types_, piece.element))
      return;
    const ByteSpan bytes = piece.in(piece.allocation->before);
    const std::uint64_t size = types_[piece.element].size;
    for (std::uint64_t at = 0, used = bytesInUse(bytes); at < used; at += size)
      visit(bytes.subspan(at), fmt::format("{}.{}", owners_.at(&piece), at / size));
  }

  Value valueAt(const Slot& slot, ByteSpan object, const std::string& name) {
    const Type& type = types_[slot.type];
    if (isOpaqueMap(type, object.subspan(slot.offset())))
      return {Fields{}};
    if (type.kind == Kind::Struct) {
      Fields fields;
      for (const Member* member : map_.membersIn(type, object.subspan(slot.offset())))
        fields.members.push_back(
            {member->name, valueAt(slot.member(*member), object, name + "." + member->name)});
      return {std::move(fields)};
    }
    if (type.kind == Kind::Array)
      return {arrayAt(slot, object, name)};
    if (type.kind == Kind::Pointer)
      return pointerValue({name, addressIn(types_, slot, object), type.element});
    const Scalar scalar = scalarAt(types_, slot);
    return valueOf(scalar, load(scalar, object));
  }

  Elements arrayAt(const Slot& slot, ByteSpan object, const std::string& name) {
    const Type& type = types_[slot.type];
    if (const ByteSpan bytes = object.subspan(slot.offset(), type.size);
        !holdsPointers(types_, slot.type))
      return {.raw = Blob(Bytes(bytes.begin(), bytes.end()))};
    Elements elements;
    for (std::uint64_t index = 0; index < type.count; ++index)
      elements.items.push_back(valueAt(slot.element(types_, type.element, index), object,
                                       fmt::format("{}.{}", name, index)));
    return elements;
  }

  Value pointerValue(const Pointer& pointer) {
    const Piece* piece = pointer.address != 0 ? map_.pieceFor(pointer) : nullptr;
    if (piece == nullptr)
      return {Null{}};
    const std::string& owner = owners_.at(piece);
    if (owner == pointer.name)
      return bufferOf(*piece, pointer.pointee);
    return {Within{owner, std::min(pointer.address - piece->stretch.begin, piece->stretch.size())}};
  }

  Value bufferOf(const Piece& piece, std::optional<TypeId> pointee) {
    const Type& element = types_[piece.element];
    Elements elements{.count = piece.stretch.size() / element.size};
    if (!pointee || types_[*pointee].spelling != element.spelling || isTextureOrSurface(element))
      elements.type = element.spelling;
    if (!holdsPointers(types_, piece.element))
      elements.raw = piece.copyFrom(piece.allocation->before);
    forEachTableElement(piece, [&](ByteSpan bytes, const std::string& name) {
      elements.items.push_back(valueAt({piece.element}, bytes, name));
    });
    return {std::move(elements)};
  }

  const bool isPtx_;
  const std::vector<Type> types_;
  PointerMap map_;
  /// The name of the pointer that each piece belongs to.
  std::map<const Piece*, std::string> owners_;
  std::deque<const Piece*> unscanned_;
  /// Pointed into by a pointer that cannot own them.
  std::deque<const Piece*> met_;
  std::vector<const Piece*> kept_;
};

} // namespace

Layout layOut(Snapshot& snapshot, const Signature& signature, Reading reading, bool isPtx) {
  return Arranger(snapshot, signature, std::move(reading), isPtx).run();
}

} // namespace cureduce::capture
