#include "capture/pointers.h"

#include "kernel/values/descriptor_types.h"
#include "kernel/values/element_types.h"
#include "support/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Regex.h>

namespace cureduce::capture {
namespace {

using Kind = Type::Kind;

/// Each buffer of a case starts at a multiple of this.
constexpr Address bufferAlignment = 256;
/// A case file lists each of them.
constexpr std::size_t mostTableElements = 1 << 18;
constexpr std::size_t mostGapsNamed = 3;

bool isNamedAsAnEnd(llvm::StringRef name) {
  static const llvm::Regex end("(end|last|stop|limit)[^.]*$", llvm::Regex::IgnoreCase);
  return end.match(name);
}

} // namespace

bool isOpaqueMap(const Type& type, std::span<const std::uint8_t> bytes) {
  return isTensorMap(type) && !isDescribedMap(bytes);
}

bool isDescribedMap(std::span<const std::uint8_t> bytes) {
  return bytes.size() >= sizeof(TensorMap) &&
         llvm::support::endian::read64le(&bytes[offsetof(TensorMap, mark)]) ==
             TensorMap::captureMark;
}

Address addressIn(std::span<const Type> types, const Slot& slot,
                  std::span<const std::uint8_t> object) {
  const Address word = load(scalarAt(types, slot), object);
  const std::string_view key = descriptorKeyOf(types, types[slot.type]);
  return key.empty() ? word : addressOfHandle(word, key == surfaceKey);
}

PointerMap::PointerMap(Snapshot& snapshot, std::span<const Type> types, Reading reading)
    : snapshot_(snapshot), types_(types), reading_(std::move(reading)),
      byte_(*typeNamed(types, "byte")) {
  for (const Root& root : snapshot.roots())
    addRoot(root);
  while (!tables_.empty())
    for (const Pointer& table : std::exchange(tables_, {}))
      scanTable(table);
  for (const auto& [allocation, views] : views_)
    cut(*allocation, views);
}

std::vector<const Member*> PointerMap::membersIn(const Type& record,
                                                 std::span<const std::uint8_t> bytes) const {
  // A pointer that leads nowhere would become null, and one that is read as numbers would lead
  // nowhere in the case. What lies in a member's padding is lost too.
  const auto worthOf = [&](const Member& member) {
    const std::span<const std::uint8_t> own = bytes.subspan(member.bitOffset / 8);
    int lost = 0;
    int found = 0;
    forEachPointer(member.type, own, "", [&](const Pointer& pointer) {
      const bool leads =
          snapshot_.holding(pointer.address) || snapshot_.holding(pointer.address - 1);
      ++(leads ? found : lost);
    });
    int bitsKept = 0;
    for (const Scalar& scalar : scalarsOf(types_, member.type))
      bitsKept += std::popcount(static_cast<std::uint64_t>(load(scalar, own)));
    return std::tuple(-lost, found, bitsKept);
  };
  std::vector<const Member*> members = distinctMembersOf(types_, record);
  if (members.size() == record.members.size())
    return members;
  for (const Member*& chosen : members)
    for (const Member& other : record.members)
      if (!other.name.empty() && !other.bitWidth && !chosen->bitWidth &&
          other.bitOffset == chosen->bitOffset &&
          types_[other.type].size == types_[chosen->type].size && worthOf(other) > worthOf(*chosen))
        chosen = &other;
  return members;
}

void PointerMap::forEachPointer(TypeId id, std::span<const std::uint8_t> bytes,
                                const std::string& name,
                                llvm::function_ref<void(const Pointer&)> visit) const {
  const Type& type = types_[id];
  if (!holdsPointers(types_, id) || isOpaqueMap(type, bytes))
    return;
  if (type.kind == Kind::Array) {
    for (std::uint64_t index = 0; index < type.count; ++index)
      forEachPointer(type.element, bytes.subspan(index * types_[type.element].size),
                     fmt::format("{}.{}", name, index), visit);
  } else if (type.kind == Kind::Struct) {
    for (const Member* member : membersIn(type, bytes))
      forEachPointer(member->type, bytes.subspan(member->bitOffset / 8), name + "." + member->name,
                     visit);
  } else if (const Address address = addressIn(types_, {id}, bytes); address != 0) {
    visit({name, address, type.element, bytes.data()});
  }
}

const Allocation* PointerMap::targetOf(const Pointer& pointer) {
  const Allocation* own = snapshot_.holding(pointer.address);
  if (own != nullptr && pointer.name != reading_.end &&
      !(reading_.ends && isNamedAsAnEnd(pointer.name)))
    return own;
  const Allocation* ending = snapshot_.holding(pointer.address - 1);
  return ending != nullptr ? ending : own;
}

const Piece* PointerMap::pieceFor(const Pointer& pointer) {
  const auto pieces = pieces_.find(targetOf(pointer));
  if (pieces == pieces_.end())
    return nullptr;
  const auto after = std::ranges::upper_bound(
      pieces->second, pointer.address, {}, [](const Piece& piece) { return piece.stretch.begin; });
  return after == pieces->second.begin() ? nullptr : &*std::prev(after);
}

void PointerMap::addRoot(const Root& root) {
  const auto& [name, type, symbol] = root.variable;
  const std::span<const std::uint8_t> bytes = root.bytes.bytes();
  if (root.stretch.empty()) {
    std::set<std::uint64_t> pointerPlaces;
    forEachPointer(type, bytes, name, [&](const Pointer& pointer) {
      pointerPlaces.insert(pointer.place - bytes.data());
    });
    for (const Scalar& scalar : scalarsOf(types_, type))
      if (scalar.kind != Kind::Pointer && scalar.size == sizeof(Address) &&
          snapshot_.holding(load(scalar, bytes)) != nullptr &&
          !pointerPlaces.contains(scalar.offset))
        gaps_.push_back(fmt::format("{}{} holds an address, but is no pointer", name, scalar.path));
  } else {
    bool isWhole = true;
    forEachPointer(type, bytes, name,
                   [&](const Pointer& pointer) { isWhole &= targetOf(pointer) != nullptr; });
    if (!isWhole) {
      gaps_.push_back(name + " points to code or to a global, and so keeps its initial value");
      return;
    }
  }
  roots_.push_back(&root);
  forEachPointer(type, bytes, name, [&](const Pointer& pointer) { follow(pointer); });
}

void PointerMap::follow(const Pointer& pointer) {
  const Allocation* target = targetOf(pointer);
  if (target == nullptr) {
    if (isMadeUp(pointer.address))
      gaps_.push_back(pointer.name + " is no texture or surface that a case can describe");
    else if (gaps_.size() < mostGapsNamed)
      gaps_.push_back(pointer.name + " points to no allocation (but to the host, to code, to a "
                                     "global or to freed memory), and so is null");
    return;
  }
  const TypeId pointee = types_[pointer.pointee].size == 0 ? byte_ : pointer.pointee;
  TypeId& seen = views_[target].try_emplace(pointer.address, pointee).first->second;
  if (seen != pointee && !holdsPointers(types_, seen))
    seen = holdsPointers(types_, pointee) ? pointee : byte_;
  if (seen == pointee && holdsPointers(types_, pointee))
    tables_.push_back(pointer);
}

/// A table goes on until its allocation ends, or something else is pointed to.
void PointerMap::scanTable(const Pointer& first) {
  const Allocation& allocation = *targetOf(first);
  const Views& views = views_.at(&allocation);
  const std::uint64_t size = types_[first.pointee].size;
  for (Address at = first.address; at + size <= allocation.stretch.end; at += size) {
    const bool isForeign =
        std::any_of(views.lower_bound(at), views.lower_bound(at + size), [&](const auto& view) {
          return !belongsToTable(first.address, first.pointee, view);
        });
    if (isForeign || !scanned_.insert(at).second)
      return;
    if (scanned_.size() > mostTableElements)
      fail(ExitStatus::BadInput, "with {}, it has more than {} elements that hold pointers",
           first.name, mostTableElements);
    forEachPointer(first.pointee, Piece{&allocation, {at, at + size}}.in(allocation.before),
                   fmt::format("{}.{}", first.name.substr(0, first.name.find('.')),
                               (at - first.address) / size),
                   [&](const Pointer& pointer) { follow(pointer); });
  }
}

/// Whether a view is of one of the table's elements, or of a member of one.
bool PointerMap::belongsToTable(Address table, TypeId element,
                                const Views::value_type& view) const {
  const auto& [address, type] = view;
  const std::uint64_t offset = (address - table) % types_[element].size;
  if (type == element)
    return offset == 0;
  return address % bufferAlignment != 0 &&
         llvm::any_of(types_[element].members, [&](const Member& member) {
           return member.bitOffset == offset * 8 && member.type == type;
         });
}

/// A buffer has one element type, so a table is always a piece of its own.
void PointerMap::cut(const Allocation& allocation, const Views& views) {
  std::vector<Piece>& pieces = pieces_[&allocation];
  const auto [first, end] = allocation.stretch;
  for (const auto& view : views) {
    const auto& [address, type] = view;
    const bool isTable = holdsPointers(types_, type) && address != end;
    const bool startsArray = reading_.pools && address % bufferAlignment == 0 && address != end;
    if (pieces.empty()) {
      const Address front = reading_.pools ? address - address % bufferAlignment : first;
      pieces.push_back({&allocation,
                        {isTable ? address : std::clamp(front, first, end), end},
                        isTable || !holdsPointers(types_, type) ? type : byte_});
    }
    Piece& last = pieces.back();
    const bool inTable = holdsPointers(types_, last.element);
    const bool isApart =
        inTable ? !belongsToTable(last.stretch.begin, last.element, view) : isTable || startsArray;
    if (isApart && address != last.stretch.begin && address != end) {
      last.stretch.end = address;
      pieces.push_back({&allocation, {address, end}, type});
    } else if (!inTable &&
               (type != last.element || (address - last.stretch.begin) % types_[type].size != 0)) {
      last.element = byte_;
    }
  }
  for (Piece& piece : pieces)
    fit(piece);
}

/// Makes a piece hold a whole number of elements.
void PointerMap::fit(Piece& piece) const {
  const std::uint64_t surplus = piece.stretch.size() % types_[piece.element].size;
  if (surplus != piece.stretch.size() && (reading_.pools || holdsPointers(types_, piece.element)))
    piece.stretch.end -= surplus;
  else if (surplus != 0)
    piece.element = byte_;
}

} // namespace cureduce::capture
