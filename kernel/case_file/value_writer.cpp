#include "kernel/case_file/value_writer.h"

#include "kernel/case_file/number_syntax.h"
#include "kernel/values/binding.h"
#include "kernel/values/decoding.h"
#include "kernel/values/descriptor_types.h"
#include "kernel/values/patterns.h"
#include "kernel/values/raw_bytes.h"
#include "support/spelling.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

using Kind = Type::Kind;

/// Fewer read better as a list.
constexpr std::uint64_t fewestFilled = 5;
constexpr std::size_t listWidth = 72;

std::string tableOf(const std::vector<std::string>& members) {
  return members.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(members, ", "));
}

std::string listOf(const std::vector<std::string>& items) {
  if (std::string line = fmt::format("[{}]", fmt::join(items, ", ")); line.size() <= listWidth)
    return line;
  std::string list = "[";
  std::size_t column = listWidth;
  for (const std::string& item : items) {
    if (column + item.size() > listWidth) {
      list += "\n ";
      column = 0;
    }
    list += fmt::format(" {},", item);
    column += item.size() + 2;
  }
  return list + "\n]";
}

} // namespace

std::string ValueWriter::write(const Value& value, const Variable& variable) {
  const Type& type = types_[variable.type];
  if (const auto* fields = std::get_if<Fields>(&value.form); fields != nullptr && isRawBytes(type))
    return writeRawBytes(*fields, type, variable.name);
  const std::string text = write(value, {variable.type}, variable.name);
  if (type.kind == Kind::Struct && !isTensorMap(type) &&
      !llvm::is_contained(namesOf(type.members), "fields"))
    return tableOf({"fields = " + text});
  return text.starts_with("[") ? tableOf({"values = " + text}) : text;
}

std::string ValueWriter::addFile(std::string stem, const Blob& content, std::uint64_t size) {
  std::ranges::replace(stem, ':', '_');
  while (files_.contains(stem + ".bin"))
    stem += '_';
  std::string& file = files_[stem + ".bin"];
  file.reserve(size);
  file.append(asText(content.bytes())).resize(size);
  return tomlString(stem + ".bin");
}

std::string ValueWriter::write(const Value& value, const Slot& slot, const std::string& name) {
  const Type& type = types_[slot.type];
  const auto described = [&](const std::string& text) {
    const std::string_view key = descriptorKeyOf(types_, type);
    return key.empty() ? text : tableOf({fmt::format("{} = {}", key, text)});
  };
  if (const auto* fields = std::get_if<Fields>(&value.form))
    return described(writeFields(*fields, slot, name));
  if (const auto* elements = std::get_if<Elements>(&value.form))
    return descriptorKeyOf(types_, type).empty() || elements->items.empty()
               ? writeElements(*elements, type, name)
               : described(write(elements->items.front(), {type.element}, name + ".0"));
  if (const auto* within = std::get_if<Within>(&value.form))
    return fmt::format("{{ within = {}, offset = {} }}", tomlString(within->buffer),
                       within->offset);
  if (type.kind == Kind::Pointer)
    return "\"null\"";
  return writeNumber(*numberFor(types_, slot, value), scalarAt(types_, slot), type);
}

std::string ValueWriter::writeFields(const Fields& fields, const Slot& slot,
                                     const std::string& name) {
  const Type& type = types_[slot.type];
  std::vector<std::string> members;
  for (const auto& [key, value] : fields.members)
    if (const auto member = std::ranges::find(type.members, key, &Member::name);
        member != type.members.end())
      members.push_back(tomlKey(key) + " = " +
                        write(value, slot.member(*member), name + "." + key));
  // A member of that name could be taken for the wrapper.
  const bool ambiguous = llvm::is_contained(namesOf(type.members), "fields");
  return ambiguous ? tableOf({"fields = " + tableOf(members)}) : tableOf(members);
}

std::string ValueWriter::writeRawBytes(const Fields& fields, const Type& type,
                                       const std::string& name) {
  Bytes bytes(type.size);
  std::vector<std::string> pointers;
  for (const auto& [key, value] : fields.members) {
    const auto member = std::ranges::find(type.members, key, &Member::name);
    if (member == type.members.end())
      continue;
    if (const Type& own = types_[member->type]; own.kind != Kind::Array)
      pointers.push_back(key + " = " + write(value, {member->type}, name + "." + key));
    else if (const auto* elements = std::get_if<Elements>(&value.form))
      llvm::copy(contentOf(types_, own, *elements).bytes(), bytes.begin() + member->bitOffset / 8);
  }
  std::vector<std::string> keys{"bytes = " + tomlString(llvm::toHex(bytes, true))};
  if (!pointers.empty())
    keys.push_back("pointers = " + tableOf(pointers));
  return tableOf(keys);
}

std::string ValueWriter::writeElements(const Elements& elements, const Type& holder,
                                       const std::string& name) {
  const Extent extent = extentOf(types_, holder, elements);
  std::vector<std::string> keys;
  if (!elements.type.empty())
    keys.push_back("type = " + tomlString(elements.type));
  const auto addCount = [&] {
    if (holder.kind == Kind::Pointer)
      keys.push_back(fmt::format("count = {}", extent.count));
  };

  std::optional<std::vector<Value>> items;
  const Blob content = contentOf(types_, holder, elements);
  if (holdsPointers(types_, extent.element) && !elements.items.empty()) {
    items.emplace(elements.items.begin(),
                  elements.items.begin() + std::min(elements.items.size(), extent.count));
  } else if (const std::optional<std::string> fill = fillOf(content, extent)) {
    addCount();
    keys.push_back("fill = " + *fill);
  } else if (items = fewItemsIn(types_, extent, content); !items && content.isSparse()) {
    addCount();
    llvm::append_range(keys, writeSparse(content, name));
  } else if (!items) {
    keys.push_back("file = " + addFile(name, content, extent.bytes()));
  }
  if (!items)
    return tableOf(keys);

  if (items->size() != extent.count || items->empty())
    addCount();
  std::string list = writeList(*items, extent.element, name);
  if (holder.kind == Kind::Array && keys.empty())
    return list;
  if (!items->empty())
    keys.push_back("values = " + list);
  return tableOf(keys);
}

std::array<std::string, 2> ValueWriter::writeSparse(const Blob& content, const std::string& name) {
  constexpr std::size_t mostRanges = 1 << 14;
  ByteRanges ranges = content.used();
  for (std::uint64_t unit = 64; ranges.size() > mostRanges; unit *= 2)
    ranges = alignedTo(ranges, unit, content.size());
  Bytes bytes;
  std::vector<std::string> texts;
  for (const auto& [begin, end] : ranges) {
    llvm::append_range(bytes, content.bytes().subspan(begin, end - begin));
    texts.push_back(fmt::format("[{}, {}]", begin, end));
  }
  return {"file = " + addFile(name, Blob(std::move(bytes)), bytesIn(ranges)),
          "ranges = " + listOf(texts)};
}

std::string ValueWriter::writeList(std::span<const Value> items, TypeId element,
                                   const std::string& name) {
  std::vector<std::string> texts;
  for (const Value& item : items)
    texts.push_back(write(item, {element}, fmt::format("{}.{}", name, texts.size())));
  return listOf(texts);
}

std::optional<std::string> ValueWriter::fillOf(const Blob& content, const Extent& extent) const {
  const Type& type = types_[extent.element];
  if (extent.count < fewestFilled || content.size() != extent.bytes() || content.isSparse() ||
      isAggregate(type) || type.kind == Kind::Pointer || type.kind == Kind::Bool)
    return std::nullopt;
  const Scalar scalar = scalarAt(types_, {extent.element});
  if (const std::optional<Bits> fill = fillIn(scalar, content.bytes()))
    return writeNumber(*fill, scalar, type);
  return holdsIota(scalar, content.bytes()) ? std::optional("\"iota\"") : std::nullopt;
}

} // namespace cureduce
