#include "reducer/result/repro/draft.h"

#include "kernel/values/pointers.h"

#include <cmath>
#include <fmt/ranges.h>

namespace cureduce::repro {
namespace {

constexpr std::size_t lineWidth = 100;
constexpr std::uint64_t mostBytesOnStack = 4096;

} // namespace

Draft::Draft(Api api, const Inputs& inputs, std::string_view source)
    : api_(api), inputs_(inputs), source_(source), names_(source), check_(names_.fresh("check")) {
  for (const Region& buffer : inputs.buffers)
    pointers_.push_back(names_.fresh("d_" + buffer.name));
}

void Draft::addLine(std::string_view text) {
  hasReturned_ = text.starts_with("return ");
  body_ += fmt::format("{:{}}{}\n", "", 2 * depth_, text);
}

void Draft::list(const std::string& declarator, const std::vector<std::string>& items,
                 std::string_view comment) {
  const std::string remark = comment.empty() ? "" : fmt::format(" // {}", comment);
  const std::size_t room = lineWidth - 2 * depth_;
  if (items.size() < room)
    if (const std::string whole =
            fmt::format("{} = {{{}}};{}", declarator, fmt::join(items, ", "), remark);
        whole.size() <= room)
      return addLine(whole);

  line("{} = {{{}", declarator, remark);
  std::string row = "   ";
  for (const std::string& item : items) {
    if (row.size() + item.size() + 3 > room)
      addLine(std::exchange(row, "   "));
    row += " " + item + (&item == &items.back() ? "" : ",");
  }
  addLine(row + "};");
}

/// The source may configure the toolkit's headers with macros, so none may come before it.
void Draft::includeAfterSource(std::string_view header) {
  const std::string line = fmt::format("#include <{}>\n", header);
  if (source_.find(line) == std::string::npos && helpers_.find(line) == std::string::npos)
    helpers_.insert(0, line + "\n");
}

std::string Draft::typeOf(const Scalar& number) {
  if (number.kind == Type::Kind::Pointer)
    return api_ == Api::Runtime ? "void*" : "CUdeviceptr";
  if (number.kind == Type::Kind::Half || number.kind == Type::Kind::BFloat16)
    includeAfterSource(number.kind == Type::Kind::Half ? "cuda_fp16.h" : "cuda_bf16.h");
  return hostTypeOf(number);
}

std::string Draft::literal(const Scalar& number, Bits bits) {
  if (number.kind == Type::Kind::Pointer) {
    if (const std::optional<Pointee> pointee = cureduce::pointeeOf(bits, inputs_))
      return address(pointee->buffer, pointee->offset);
    if (bits != 0)
      return fmt::format("({}){}L", typeOf(number), static_cast<std::int64_t>(bits));
    return api_ == Api::Runtime ? "nullptr" : "0";
  }
  if (!std::isfinite(doubleOf(number, bits)))
    include("cmath");
  return literalOf(number, bits);
}

const std::string& Draft::helper(const std::string& wish, std::string_view definition) {
  const auto [entry, isNew] = helperNames_.try_emplace(wish);
  if (isNew) {
    entry->second = names_.fresh(wish);
    helpers_ += fmt::format(fmt::runtime(definition), entry->second) + "\n";
  }
  return entry->second;
}

std::string Draft::numberAt(const Scalar& number, const std::string& bytes,
                            const std::string& offset) {
  const std::string& at = helper(
      "at",
      R"(template <class T> T& {0}(void* bytes, size_t offset) {{ return *(T*)((char*)bytes + offset); }}
)");
  return fmt::format("{}<{}>({}, {})", at, typeOf(number), bytes, offset);
}

bool Draft::hasOwnType(std::uint32_t buffer) const {
  const Region& region = inputs_.buffers[buffer];
  const Type& type = inputs_.types[region.type];
  // The type of a static variable may be its function's own.
  const bool mayBeLocal = region.variable && (isAggregate(type) || !type.enumerators.empty());
  return !mayBeLocal && type.spelling.find_first_of("([") == std::string::npos;
}

std::string Draft::pointeeOf(std::uint32_t buffer) {
  const TypeId id = inputs_.buffers[buffer].type;
  const std::string& spelling = inputs_.types[id].spelling;
  if (!hasOwnType(buffer))
    return "char";
  if (spelling == "half" || spelling == "bfloat16" || spelling == "unsigned int")
    if (!isAggregate(inputs_.types[id]))
      return typeOf(scalarAt(inputs_.types, {id}));
  return names_.renamed(spelling);
}

std::string Draft::address(std::uint32_t buffer, std::uint64_t offset) const {
  if (offset == 0)
    return pointerTo(buffer);
  const bool typed = api_ == Api::Runtime && hasOwnType(buffer);
  const std::uint64_t step = typed ? inputs_.types[inputs_.buffers[buffer].type].size : 1;
  return offset % step == 0 ? fmt::format("{} + {}", pointerTo(buffer), offset / step)
                            : fmt::format("(char*){} + {}", pointerTo(buffer), offset);
}

std::string Draft::includes() const {
  std::string text;
  for (const std::string& header : headers_)
    text += fmt::format("#include <{}>\n", header);
  return text;
}

std::string_view storageFor(std::uint64_t bytes) {
  return bytes > mostBytesOnStack ? "static " : "";
}

} // namespace cureduce::repro
