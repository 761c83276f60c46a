#include "reducer/ticket/repro_data.h"

#include "kernel/decoding.h"
#include "kernel/patterns.h"

#include <fmt/ranges.h>
#include <llvm/Support/MathExtras.h>
#include <numeric>

namespace cureduce::repro {
namespace {

/// Up to so many numbers read best as a list, whatever they are.
constexpr std::uint64_t shortList = 16;
constexpr std::uint64_t mostAssignments = 24;
constexpr std::uint64_t mostZerosUploaded = 4096;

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
    Bytes rest = region_.content.bytes();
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

/// Whole elements, up to the last that is not zero.
std::uint64_t bytesToUpload(const Inputs& inputs, const Region& buffer) {
  std::uint64_t end = bytesInUse(buffer.content.bytes());
  for (const Relocation& relocation : buffer.relocations)
    end = std::max(end, relocation.at + 1);
  return llvm::alignTo(end, inputs.types[buffer.type].size);
}

void uploadBuffer(Draft& draft, std::uint32_t index) {
  const Region& buffer = draft.inputs().buffers[index];
  const std::string& pointer = draft.pointerTo(index);
  const bool runtime = draft.api() == Api::Runtime;
  std::uint64_t size = bytesToUpload(draft.inputs(), buffer);
  if (size != 0 && buffer.size - size <= mostZerosUploaded)
    size = buffer.size;
  if (size < buffer.size)
    draft.call("{}({}, 0, {})", runtime ? "cudaMemset" : "cuMemsetD8", pointer, buffer.size);
  if (size == 0)
    return;
  const HostVariable host = declareHostCopy(draft, buffer, size);
  if (runtime)
    draft.call("cudaMemcpy({}, {}, sizeof {}, cudaMemcpyHostToDevice)", pointer, host.address(),
               host.name);
  else
    draft.call("cuMemcpyHtoD({}, {}, sizeof {})", pointer, host.address(), host.name);
}

std::string globalAddress(Draft& draft, const std::string& name) {
  const std::string& addressOf = draft.helper(
      "addressOf",
      R"(CUdeviceptr {0}(CUmodule module, nvrtcProgram program, const char* expression) {{
  const char* symbol;
  check(nvrtcGetLoweredName(program, expression, &symbol));
  CUdeviceptr address;
  check(cuModuleGetGlobal(&address, nullptr, module, symbol));
  return address;
}}
)");
  return fmt::format("{}(module, program, \"&{}\")", addressOf, name);
}

std::string globalUpload(Draft& draft, const std::string& global, const HostVariable& host) {
  const bool runtime = draft.api() == Api::Runtime;
  return fmt::format("{}({}, {}, sizeof {})", runtime ? "cudaMemcpyToSymbol" : "cuMemcpyHtoD",
                     runtime ? draft.names().renamed(global) : globalAddress(draft, global),
                     host.address(), host.name);
}

} // namespace

HostVariable declareHostCopy(Draft& draft, const Region& region, std::uint64_t size) {
  return HostCopy(draft, region, size).declare();
}

void allocateBuffers(Draft& draft) {
  const std::vector<Region>& buffers = draft.inputs().buffers;
  const bool runtime = draft.api() == Api::Runtime;
  std::map<std::string, std::vector<std::string>> pointersByType;
  for (std::uint32_t index = 0; index < buffers.size(); ++index)
    pointersByType[runtime ? draft.pointeeOf(index) : "CUdeviceptr"].push_back(
        draft.pointerTo(index));
  for (const auto& [type, pointers] : pointersByType) {
    // In `T **a, *b`, b would not get the type of a.
    const std::size_t perLine = type.find('*') == std::string::npos ? 4 : 1;
    for (std::size_t first = 0; first < pointers.size(); first += perLine)
      draft.line(
          "{} {}{};", type, runtime ? "*" : "",
          fmt::join(std::span(pointers).subspan(first, std::min(perLine, pointers.size() - first)),
                    runtime ? ", *" : ", "));
  }
  // An empty buffer still has an address.
  for (std::uint32_t index = 0; index < buffers.size(); ++index)
    draft.call("{}(&{}, {})", runtime ? "cudaMalloc" : "cuMemAlloc", draft.pointerTo(index),
               std::max<std::uint64_t>(buffers[index].size, 1));
}

void uploadInputs(Draft& draft) {
  for (std::uint32_t index = 0; index < draft.inputs().buffers.size(); ++index)
    uploadBuffer(draft, index);
  for (const Region& global : draft.inputs().globals)
    draft.call("{}", globalUpload(draft, global.name, declareHostCopy(draft, global, global.size)));
}

std::vector<std::string> saveOtherGlobals(Draft& draft, const Signature& signature) {
  std::vector<std::string> restores;
  for (const Variable& global : signature.globals) {
    if (std::ranges::count(draft.inputs().globals, global.name, &Region::name) != 0)
      continue;
    const std::string host = draft.names().fresh("first_" + global.name);
    const std::uint64_t size = signature.types[global.type].size;
    draft.line("{}char {}[{}];", storageFor(size), host, size);
    if (draft.api() == Api::Runtime)
      draft.call("cudaMemcpyFromSymbol({0}, {1}, sizeof {0})", host,
                 draft.names().renamed(global.name));
    else
      draft.call("cuMemcpyDtoH({0}, {1}, sizeof {0})", host, globalAddress(draft, global.name));
    restores.push_back(globalUpload(draft, global.name, {host}));
  }
  return restores;
}

} // namespace cureduce::repro
