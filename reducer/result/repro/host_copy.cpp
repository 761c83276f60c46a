#include "reducer/result/repro/host_copy.h"

#include "kernel/values/patterns.h"
#include "reducer/result/repro/descriptors.h"

#include <numeric>

namespace cureduce::repro {
namespace {

/// Up to so many numbers read best as a list, whatever they are.
constexpr std::uint64_t shortList = 16;
constexpr std::uint64_t mostAssignments = 24;

/// The first bytes of a region, as a variable of the host.
class HostCopy {
public:
  HostCopy(Draft& draft, const Region& region, std::uint64_t size)
      : draft_(draft), region_(region), type_(draft.inputs().types[region.type]), size_(size),
        name_(draft.names().fresh("h_" + region.name)),
        numbers_(numbersOf(draft.inputs().types, region.type)) {
    for (const Relocation& relocation : region.relocations)
      addresses_[relocation.at] = draft.address(relocation.buffer, relocation.offset);
  }

  HostVariable declare() {
    if (isPlainArray(numbers_, type_.size) && hasLiterals(numbers_.front())) {
      declareArray(numbers_.front());
      return {name_, size_ != numbers_.front().size};
    }
    if (!declareByMembers())
      declareWords();
    return {name_};
  }

private:
  /// `number` counts from the element at `start`.
  Bits bitsAt(const Number& number, std::uint64_t start) const {
    const std::span<const std::uint8_t> content = region_.content.bytes();
    return load(number, content.subspan(std::min(start, content.size())));
  }

  bool isSet(const Number& number, std::uint64_t start) const {
    return bitsAt(number, start) != 0 || addresses_.contains(start + number.offset);
  }

  std::string valueAt(const Number& number, std::uint64_t start) const {
    const auto address = addresses_.find(start + number.offset);
    return address != addresses_.end() && number.kind == Type::Kind::Pointer
               ? address->second
               : draft_.literal(number, bitsAt(number, start));
  }

  bool hasLiterals(const Number& number) const {
    for (std::uint64_t start = 0; start < size_; start += number.size)
      if (!hasLiteral(number, bitsAt(number, start)))
        return false;
    return addresses_.empty() || number.kind == Type::Kind::Pointer;
  }

  void declareArray(const Number& number) {
    const std::uint64_t count = size_ / number.size;
    const std::string head =
        fmt::format("{}{} {}", storageFor(size_), draft_.typeOf(number), name_);
    if (count == 1)
      return draft_.line("{} = {};{}", head, valueAt(number, 0),
                         isAggregate(type_) ? " // " + type_.spelling : "");
    const std::string array = fmt::format("{}[{}]", head, count);
    if (const std::optional<std::string> rule =
            count > shortList ? ruleFor(number) : std::nullopt) {
      draft_.line("{};", array);
      return draft_.line("for (size_t i = 0; i < {}; ++i) {}[i] = {};", count, name_, *rule);
    }
    declareByItems(array, number, count);
  }

  /// A list, or single assignments where few elements are set.
  void declareByItems(const std::string& array, const Number& number, std::uint64_t count) {
    std::vector<std::uint64_t> set;
    for (std::uint64_t index = 0; index < count; ++index)
      if (isSet(number, index * number.size))
        set.push_back(index);
    const std::uint64_t used = set.empty() ? 0 : set.back() + 1;
    const bool sparse = set.size() <= mostAssignments && used > shortList * (set.size() + 1);
    std::vector<std::string> items;
    for (std::uint64_t index = 0; !sparse && index < used; ++index)
      items.push_back(valueAt(number, index * number.size));
    draft_.list(array, items, type_.kind == Type::Kind::Struct ? type_.spelling : "");
    for (const std::uint64_t index : sparse ? set : std::vector<std::uint64_t>())
      draft_.line("{}[{}] = {};", name_, index, valueAt(number, index * number.size));
  }

  /// What element `i` holds, where one expression says it for all.
  std::optional<std::string> ruleFor(const Number& number) const {
    if (number.kind == Type::Kind::Pointer || region_.content.size() < size_)
      return std::nullopt;
    const std::span<const std::uint8_t> content = std::span(region_.content.bytes()).first(size_);
    if (const std::optional<Bits> fill = fillIn(number, content))
      return draft_.literal(number, *fill);
    return holdsIota(number, content) ? std::optional(widened(number, "i")) : std::nullopt;
  }

  /// Fails where the members are many, or where padding is not zero.
  bool declareByMembers() {
    std::vector<std::string> assignments;
    Bytes rest = region_.content.copy();
    rest.resize(size_);
    for (std::uint64_t start = 0; start < size_; start += type_.size)
      for (const Number& number : numbers_) {
        if (!isSet(number, start))
          continue;
        if (assignments.size() == mostAssignments)
          return false;
        assignments.push_back(assignment(number, start));
        store(number, 0, std::span(rest).subspan(start));
      }
    if (std::ranges::any_of(rest, std::identity()) || !coversPointers())
      return false;
    draft_.line("alignas(8) {}unsigned char {}[{}] = {{}}; // {}", storageFor(size_), name_, size_,
                type_.spelling);
    for (const std::string& text : assignments)
      draft_.line("{}", text);
    return true;
  }

  /// A pointer may stand in an alternative of a union that is not among the numbers.
  bool coversPointers() const {
    return std::ranges::all_of(region_.relocations, [&](const Relocation& relocation) {
      const auto number = std::ranges::find(numbers_, relocation.at % type_.size, &Number::offset);
      return number != numbers_.end() && number->kind == Type::Kind::Pointer;
    });
  }

  std::string assignment(const Number& member, std::uint64_t start) const {
    const Number number = hasLiteral(member, bitsAt(member, start))
                              ? member
                              : unsignedNumber(member.size, member.offset);
    const std::string index =
        region_.size == type_.size ? "" : fmt::format("[{}]", start / type_.size);
    return fmt::format("{} = {}; // {}{}{}",
                       draft_.numberAt(number, name_, std::to_string(start + number.offset)),
                       valueAt(number, start), region_.name, index, member.path);
  }

  void declareWords() {
    const Number word = unsignedNumber(std::gcd(type_.size, 4));
    std::vector<std::string> items;
    for (std::uint64_t start = 0; start < std::min(size_, region_.content.size());
         start += word.size)
      items.push_back(fmt::format("{:#x}", bitsAt(word, start)));
    draft_.list(fmt::format("alignas(8) {}{} {}[{}]", storageFor(size_), hostTypeOf(word), name_,
                            size_ / word.size),
                items, "the bits of " + type_.spelling);
    for (const auto& [offset, address] : addresses_)
      draft_.line("{} = {};", draft_.numberAt({Type::Kind::Pointer}, name_, std::to_string(offset)),
                  address);
  }

  Draft& draft_;
  const Region& region_;
  const Type& type_;
  std::uint64_t size_;
  std::string name_;
  std::vector<Number> numbers_;
  std::map<std::uint64_t, std::string> addresses_;
};

} // namespace

HostVariable declareHostCopy(Draft& draft, const Region& region, std::uint64_t size) {
  HostVariable host = HostCopy(draft, region, size).declare();
  encodeTensorMaps(draft, region, host.address());
  return host;
}

} // namespace cureduce::repro
