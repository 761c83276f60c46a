// The aliasing rule at run time. A variable has the types that it is declared with. Other storage
// has the type of its last write, and a buffer at first that of its parameter.
#pragma once

#include "oracle/reference/instrument/layout.h"
#include "oracle/reference/observers/shadow.h"

namespace cureduce::checks {

struct AliasingPlan {
  struct Object {
    std::string name;
    Related declaration;
    Layout layout;
    /// 0 for a buffer, which a write may give another type.
    std::uint64_t size = 0;
  };

  struct Access {
    Location location;
    ScalarKind kind = ScalarKind::Any;
    std::uint32_t size = 0;
    bool writes = false;
  };

  std::vector<Object> objects;
  std::vector<Access> accesses;
  bool hasLocals = false;
};

class AliasingChecker : public emulator::Observer {
public:
  // Each marker has an index into the plan, and an address.
  static constexpr std::string_view declareMarker = "typed";
  static constexpr std::string_view forgetMarker = "untyped";
  /// It stands after its load or store.
  static constexpr std::string_view accessMarker = "typed_access";

  explicit AliasingChecker(const AliasingPlan& plan) : plan_(plan) {}

  Interests interests() const override;
  bool wantsMarker(std::string_view name) const override;
  void onMarker(emulator::WarpView& warp, const emulator::Marker& marker) override;
  void onAccess(emulator::WarpView& warp, const emulator::Access& access) override;
  void onBlockEnd(std::uint64_t blockNumber) override;

private:
  /// The object that covers a byte, and that byte's kind.
  struct Declared {
    const AliasingPlan::Object* object = nullptr;
    ScalarKind kind = ScalarKind::Any;
  };

  Declared declaredAt(const ObjectKey& key, std::uint64_t offset) const;
  void check(emulator::WarpView& warp, unsigned lane, const emulator::Target& target,
             std::size_t site);

  const AliasingPlan& plan_;
  /// By offset: all of a thread's locals are one object to the emulator.
  std::map<ObjectKey, std::map<std::uint64_t, const AliasingPlan::Object*>> declared_;
  /// Tells the last write of each byte.
  Shadow writes_;
};

} // namespace cureduce::checks
