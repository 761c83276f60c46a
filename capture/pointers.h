// Finds the pointers of a launch by their types, and the allocations that they lead into.
#pragma once

#include "capture/snapshot.h"
#include "kernel/values/scalars.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <set>

namespace cureduce::capture {

/// Addresses do not tell where one array ends and the next begins. So memory is read in several
/// ways, and the reference decides between them.
struct Reading {
  /// Takes a pointer such as `end`, at the start of an allocation, for the end of the one before.
  bool ends = false;
  /// The same for this one pointer. PTX has no names that could tell.
  std::string end;
  /// Takes an allocation for a pool, in which each pointer that is aligned as cudaMalloc's starts
  /// an array of its own.
  bool pools = false;
};

struct Pointer {
  /// The way to it, as a case names buffers: `params.rows`, `planes.0`.
  std::string name;
  Address address = 0;
  TypeId pointee = 0;
  /// Where it stands in the object that was searched.
  const std::uint8_t* place = nullptr;
};

/// The part of an allocation that becomes one buffer.
struct Piece {
  const Allocation* allocation = nullptr;
  Stretch stretch;
  TypeId element = 0;

  std::span<const std::uint8_t> in(const Blob& content) const {
    return std::span(content.bytes())
        .subspan(stretch.begin - allocation->stretch.begin, stretch.size());
  }
  /// Shares the content where the piece is all of it.
  Blob copyFrom(const Blob& content) const {
    const Address start = allocation->stretch.begin;
    return content.slice(stretch.begin - start, stretch.end - start);
  }
  bool operator==(const Piece&) const = default;
};

/// Whether these bytes start with a tensor map as the injected library describes it.
bool isDescribedMap(std::span<const std::uint8_t> bytes);
/// A tensor map whose making was not seen. The case holds an empty one in its place.
bool isOpaqueMap(const Type& type, std::span<const std::uint8_t> bytes);
/// Where a pointer, or the handle of a texture or a surface, leads.
Address addressIn(std::span<const Type> types, const Slot& slot,
                  std::span<const std::uint8_t> object);

class PointerMap {
public:
  /// `types` are those of `typesOf`.
  PointerMap(Snapshot& snapshot, std::span<const Type> types, Reading reading);

  /// The snapshot's, without the globals that hold a pointer which leads to no allocation.
  const std::vector<const Root*>& roots() const { return roots_; }
  /// None where it leads to no allocation.
  const Piece* pieceFor(const Pointer& pointer);
  /// What a case cannot hold, in words.
  const std::vector<std::string>& gaps() const { return gaps_; }

  /// Those that do not overlap. Of a union's alternatives, the one that these bytes suit best.
  std::vector<const Member*> membersIn(const Type& record,
                                       std::span<const std::uint8_t> bytes) const;
  /// Those that are not null, in an object that starts at `bytes`.
  void forEachPointer(TypeId type, std::span<const std::uint8_t> bytes, const std::string& name,
                      llvm::function_ref<void(const Pointer&)> visit) const;

private:
  /// The type as which each address is pointed to.
  using Views = std::map<Address, TypeId>;

  const Allocation* targetOf(const Pointer& pointer);
  void addRoot(const Root& root);
  void follow(const Pointer& pointer);
  void scanTable(const Pointer& first);
  bool belongsToTable(Address table, TypeId element, const Views::value_type& view) const;
  void cut(const Allocation& allocation, const Views& views);
  void fit(Piece& piece) const;

  Snapshot& snapshot_;
  std::span<const Type> types_;
  const Reading reading_;
  const TypeId byte_;
  std::vector<const Root*> roots_;
  std::map<const Allocation*, Views> views_;
  /// Pointers to elements that hold pointers, yet to be scanned.
  std::vector<Pointer> tables_;
  std::set<Address> scanned_;
  std::map<const Allocation*, std::vector<Piece>> pieces_;
  std::vector<std::string> gaps_;
};

} // namespace cureduce::capture
