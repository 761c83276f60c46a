// The identity is the digest of the bytes that are written here, whatever the layout of `Case`.
// Numbers are little-endian, and a text or a list follows its length in eight bytes.
//
// Each struct is taken apart whole, so a new field does not compile until it is written too. Write
// it with `putUnlessDefault`, which leaves the identity of each case without that field as it was.

#include "workers/case_identity.h"

#include "frontend/tokens.h"

#include <algorithm>
#include <bit>

namespace cureduce {
namespace {

static_assert(std::endian::native == std::endian::little);

class IdentityWriter {
public:
  const std::string& bytes() const { return bytes_; }

  void put(const Case& kernelCase) {
    const auto& [source, kernel, launch, compile, arguments, globals, oracle, earlierWrites] =
        kernelCase;
    putAll(source, kernel, launch, compile, arguments, globals, oracle);
    putUnlessDefault("earlier writes", earlierWrites);
  }

private:
  static constexpr std::size_t paddingBytes = 16;

  template <class Field>
  void putUnlessDefault(const std::string& name, const Field& field, const Field& usual = {}) {
    if (field != usual)
      putAll(name, field);
  }

  void putAll(const auto&... fields) { (put(fields), ...); }

  void put(const Source& source) {
    std::string tokens;
    for (const Range token : tokensOf(source.text))
      (tokens += source.slice(token)) += ' ';
    put(tokens);
    bytes_.append(paddingBytes, '\0');
  }

  void put(const Launch& launch) {
    const auto& [grid, block, sharedBytes, cooperative, cluster, stack, heap] = launch;
    putAll(grid, block, sharedBytes, cooperative);
    putUnlessDefault("cluster", cluster);
    putUnlessDefault("stack", stack);
    putUnlessDefault("heap", heap);
  }
  void put(const Dim3& size) { putAll(size.x, size.y, size.z); }
  void put(const ByteRanges::value_type& range) { putAll(range.first, range.second); }

  void put(const Compile& compile) {
    const auto& [compiler, arch, flags, ptxas, framework] = compile;
    putAmong({Compiler::Auto, Compiler::Nvrtc, Compiler::Nvcc, Compiler::Ptxas}, compiler);
    putAll(arch, flags);
    putUnlessDefault("ptxas", ptxas);
    putUnlessDefault("framework", framework);
  }

  void put(const Oracle& oracle) {
    const auto& [kind, allow, expected, outputs, absoluteTolerance, relativeTolerance, runs,
                 otherFlags, otherToolkit, match, command, timeoutSeconds, expectedCommand] =
        oracle;
    using enum Oracle::Kind;
    putAmong({Reference, Differential, CompilerCrash, Script, Undefined}, kind);
    putAll(allow, expected, outputs, absoluteTolerance, relativeTolerance, runs, otherFlags,
           otherToolkit, match, command, timeoutSeconds);
    putUnlessDefault("expected command", expectedCommand);
  }

  /// A kind that is not listed here is written by its name.
  void put(FindingKind kind) {
    using enum FindingKind;
    if (!putAmong({Race,           Uninitialized,  OutOfBounds, Misaligned,   BarrierDivergence,
                   WarpMask,       SignedOverflow, Shift,       DivideByZero, FloatCast,
                   MissingReturn,  AddressSpace,   Restrict,    Aliasing,     Unsequenced,
                   NonTermination, Assertion,      ConstWrite,  InlineAsm,    Assumption},
                  kind))
      put(std::string(nameOf(kind)));
  }

  /// Writes the place in a list that may only grow at its end. False where it is not listed.
  template <class Enum>
  bool putAmong(std::initializer_list<Enum> listed, Enum value) {
    const Enum* found = std::ranges::find(listed, value);
    put(static_cast<std::uint32_t>(found - listed.begin()));
    return found != listed.end();
  }

  void put(const Value& value) {
    put(static_cast<std::uint8_t>(value.form.index()));
    std::visit([this](const auto& form) { put(form); }, value.form);
  }
  void put(Null /*null*/) {}
  void put(const Within& within) {
    const auto& [buffer, offset] = within;
    putAll(buffer, offset);
  }
  void put(const Fields& fields) { put(fields.members); }
  void put(const NamedValue& member) { putAll(member.name, member.value); }
  void put(const Elements& elements) {
    const auto& [count, items, raw, type] = elements;
    putAll(count, items);
    bytes_.append(paddingBytes, '\0');
    put(type + raw.digest());
  }
  void put(const Blob& blob) { put(blob.digest()); }

  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_same_v<Number, Integer>
  void put(Number number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  void put(const std::string& text) {
    put(std::uint64_t{text.size()});
    bytes_ += text;
  }
  template <class Item>
  void put(const std::optional<Item>& item) {
    put(item.has_value());
    if (item)
      put(*item);
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    put(std::uint64_t{items.size()});
    for (const Item& item : items)
      put(item);
  }
  template <class Item>
  void put(const std::map<std::string, Item>& items) {
    put(std::uint64_t{items.size()});
    for (const auto& [name, item] : items)
      putAll(name, item);
  }

  std::string bytes_;
};

} // namespace

std::string identityOf(const Case& kernelCase) {
  IdentityWriter writer;
  writer.put(kernelCase);
  return digestOf(writer.bytes());
}

} // namespace cureduce
