#include "kernel/case_file/value_reader.h"

#include "kernel/case_file/content_reader.h"
#include "kernel/case_file/number_syntax.h"
#include "kernel/values/binding.h"
#include "kernel/values/decoding.h"
#include "kernel/values/descriptor_types.h"
#include "kernel/values/raw_bytes.h"
#include "support/limits.h"
#include "support/spelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cureduce {
namespace {

using Kind = Type::Kind;

constexpr std::array contentKeys{"values", "file", "fill", "random"};

bool isTable(const Entry& entry) { return entry.as<Entry::Table>() != nullptr; }
bool isCompound(const Entry& entry) { return isTable(entry) || entry.as<Entry::List>() != nullptr; }

/// The one key that says what a buffer holds, if any.
const Entry* contentKeyOf(const Entry& table) {
  const Entry* found = nullptr;
  for (const Entry& member : table.members()) {
    if (!llvm::is_contained(contentKeys, member.key))
      continue;
    if (found != nullptr)
      table.reject("give '{}' or '{}', not both", found->key, member.key);
    found = &member;
  }
  return found;
}

/// Whether a number or a struct is written as if it were a buffer of one.
bool isWrittenAsBuffer(const Entry& entry, const Type& type) {
  return isTable(entry) && llvm::any_of(contentKeys, [&](const char* key) {
           return entry.find(key) != nullptr && !llvm::is_contained(namesOf(type.members), key);
         });
}

/// 0 unless `content` names a file that is there.
std::uint64_t bytesInFile(const Entry* content) {
  if (content == nullptr || content->key != "file")
    return 0;
  std::error_code missing;
  const std::uint64_t size = fs::file_size(content->path(), missing);
  return missing ? 0 : size;
}

Type arrayOf(std::span<const Type> types, TypeId element, std::uint64_t count) {
  return {
      .kind = Kind::Array, .size = types[element].size * count, .element = element, .count = count};
}

} // namespace

ValueReader::ValueReader(const Signature& signature, Reads reads)
    : reads_(reads), types_(typesOf(signature)), parameters_(signature.parameters) {}

Value ValueReader::read(const Entry& entry, const Variable& variable) {
  if (const Type& type = types_[variable.type]; isAggregate(type))
    addBytes(entry, type.size);
  return read(entry, {variable.type}, variable.name);
}

void ValueReader::addBytes(const Entry& entry, std::uint64_t bytes) {
  totalBytes_ += bytes;
  if (totalBytes_ > limits::bufferBytes.most)
    entry.rejectBecause(limits::bufferBytes.passed());
}

Value ValueReader::read(const Entry& entry, const Slot& slot, const std::string& name) {
  const Type& type = types_[slot.type];
  if (type.kind == Kind::Void)
    entry.reject("a case cannot give a value of type {}", type.spelling);
  if (const std::string_view key = descriptorKeyOf(types_, type); !key.empty() && isCompound(entry))
    return readDescriptor(entry, key, slot, name);
  if (type.kind == Kind::Pointer)
    return readPointer(entry, type, name);
  if (type.kind == Kind::Array)
    return {readElements(entry, type, name)};
  if (isRawBytes(type))
    return {readRawBytes(entry, type, name)};
  if (!slot.bitWidth && isWrittenAsBuffer(entry, type))
    return readSingle(entry, slot.type, name);
  if (type.kind == Kind::Struct)
    return {readFields(entry, slot, name)};

  const Scalar scalar = scalarAt(types_, slot);
  const Bits bits = readNumber(entry, scalar, type);
  return valueOf(scalar, bits);
}

Value ValueReader::readPointer(const Entry& entry, const Type& pointer, const std::string& name) {
  const auto* text = entry.as<std::string>();
  const auto* address = entry.as<std::int64_t>();
  if ((text != nullptr && llvm::is_contained({"null", "nullptr", "NULL"}, *text)) ||
      (address != nullptr && *address == 0))
    return {Null{}};
  if (!isCompound(entry))
    entry.rejectAsNot(
        fmt::format("a buffer such as {{ count = 64 }}, or \"null\", for {}", pointer.spelling));

  if (const Entry* buffer = isTable(entry) ? entry.find("within") : nullptr) {
    entry.allowOnly({"within", "offset"});
    const Entry* offset = entry.find("offset");
    const Within within{byName(buffer->text()),
                        static_cast<std::uint64_t>(offset != nullptr ? offset->integer() : 0)};
    pointers_.push_back({&entry, within});
    return {within};
  }
  Elements elements = readElements(entry, pointer, name);
  const Extent extent = entry.blame([&] { return extentOf(types_, pointer, elements); });
  buffers_.emplace(name, extent);
  if (buffers_.size() > limits::buffers.most)
    entry.rejectBecause(limits::buffers.passed());
  addBytes(entry, extent.bytes());
  return {std::move(elements)};
}

Value ValueReader::readDescriptor(const Entry& entry, std::string_view key, const Slot& slot,
                                  const std::string& name) {
  const Type& type = types_[slot.type];
  if (!isTable(entry))
    entry.rejectAsNot(fmt::format("{{ {} = {{ ... }} }}", key));
  entry.allowOnly({std::string(key), "within", "offset"});
  if (type.kind == Kind::Pointer && entry.find("within") != nullptr)
    return readPointer(entry, type, name);
  // Most members have a usual value, so none is named for being left out.
  const llvm::SaveAndRestore quiet(leftOut_);
  if (type.kind != Kind::Pointer)
    return {readFields(entry.require(key), slot, name)};
  buffers_.emplace(name, Extent{type.element, 1, types_[type.element].size});
  return {Elements{.items = {{readFields(entry.require(key), {type.element}, name + ".0")}},
                   .type = types_[type.element].spelling}};
}

Value ValueReader::readSingle(const Entry& entry, TypeId type, const std::string& name) {
  if (const Entry* values = entry.find("values");
      values != nullptr && values->items().size() == 1) {
    entry.allowOnly({"values"});
    return read(values->items().front(), {type}, name);
  }
  const Type array = arrayOf(types_, type, 1);
  return valueIn(types_, type, contentOf(types_, array, readElements(entry, array, name)).bytes());
}

Fields ValueReader::readFields(const Entry& entry, const Slot& slot, const std::string& name) {
  const Type& type = types_[slot.type];
  if (!isCompound(entry))
    entry.rejectAsNot(
        fmt::format("{{ fields = {{ ... }} }} with the members of {}", type.spelling));
  const Entry* wrapped =
      isTable(entry) && entry.members().size() == 1 ? entry.find("fields") : nullptr;
  const Entry& table = wrapped != nullptr && isTable(*wrapped) ? *wrapped : entry;

  Fields fields;
  const auto add = [&](const Member& member, const Entry& value) {
    fields.members.push_back(
        {member.name, read(value, slot.member(member), name + "." + member.name)});
  };
  if (!isTable(table)) {
    const std::vector<const Member*> members = distinctMembersOf(types_, type);
    if (table.items().size() > members.size())
      table.reject("{} values are given, but {} has {} members", table.items().size(),
                   type.spelling, members.size());
    for (const auto& [member, value] : llvm::zip(members, table.items()))
      add(*member, value);
    noteLeftOut(fields, type, name);
    return fields;
  }
  const std::vector<std::string> known = namesOf(type.members);
  for (const Entry& value : table.members())
    if (!llvm::is_contained(known, value.key))
      value.reject("{} has no such member{}", type.spelling, suggestionFor(value.key, known));
  for (const Member& member : type.members)
    if (const Entry* value = table.find(member.name))
      add(member, *value);
  noteLeftOut(fields, type, name);
  return fields;
}

Fields ValueReader::readRawBytes(const Entry& entry, const Type& type, const std::string& name) {
  if (!isTable(entry))
    entry.rejectAsNot(fmt::format("{{ bytes = \"...\" }} with {} bytes in hexadecimal", type.size));
  entry.allowOnly({"bytes", "pointers"});
  std::string bytes(type.size, '\0');
  if (const Entry* given = entry.find("bytes")) {
    std::string digits = given->text();
    std::erase_if(digits, llvm::isSpace);
    if (digits.size() != 2 * type.size || !llvm::tryGetFromHex(digits, bytes))
      given->reject("the parameter has {} bytes, and so needs {} hexadecimal digits", type.size,
                    2 * type.size);
  }
  const Entry* pointers = entry.find("pointers");
  for (const Entry& pointer : pointers != nullptr ? pointers->members() : std::vector<Entry>())
    if (!llvm::is_contained(namesOf(type.members), pointer.key))
      pointer.reject("the {} bytes of the parameter have no room for a pointer there", type.size);
  Fields fields;
  for (const Member& member : type.members) {
    const auto start = bytes.begin() + member.bitOffset / 8;
    if (const Type& own = types_[member.type]; own.kind != Kind::Array)
      fields.members.push_back({member.name, read(pointers->require(member.name), {member.type},
                                                  name + "." + member.name)});
    else
      fields.members.push_back(
          {member.name, {Elements{.raw = Blob(Bytes(start, start + own.size))}}});
  }
  return fields;
}

void ValueReader::noteLeftOut(const Fields& given, const Type& record, const std::string& name) {
  constexpr std::size_t mostNamed = 8;
  const std::vector<const Member*> distinct = distinctMembersOf(types_, record);
  // Of members that overlap, any one may stand for the others.
  if (distinct.size() != record.members.size())
    return;
  for (const Member* member : distinct)
    if (leftOut_.size() < mostNamed && !llvm::is_contained(namesOf(given.members), member->name))
      leftOut_.push_back(name + "." + member->name);
}

Elements ValueReader::readElements(const Entry& entry, const Type& holder,
                                   const std::string& name) {
  Elements elements;
  if (!isCompound(entry))
    entry.rejectAsNot(fmt::format("{{ values = [...] }} for {}", holder.spelling));
  if (!isTable(entry)) {
    readItems(entry, holder, name, elements);
    return elements;
  }
  entry.allowOnly({"count", "values", "file", "fill", "random", "ranges", "type", "within"});
  if (const Entry* within = entry.find("within"))
    within->reject("only a pointer can lead into a buffer, and this is {}", holder.spelling);
  if (const Entry* type = entry.find("type"))
    elements.type = type->text();
  if (const Entry* count = entry.find("count"))
    elements.count = count->integer();
  Extent extent = entry.blame([&] { return extentOf(types_, holder, elements); });
  if (elements.count > extent.count)
    entry.reject("count is {}, but the array has {} elements", *elements.count, extent.count);
  extent.count = elements.count.value_or(extent.count);

  const Entry* content = contentKeyOf(entry);
  const bool sized = elements.count || holder.kind == Kind::Array;
  const Entry* ranges = entry.find("ranges");
  if (ranges != nullptr && (!sized || content == nullptr || content->key != "file"))
    ranges->rejectBecause("of no use without 'count' and 'file'");
  if (content != nullptr && content->key == "values")
    readItems(*content, holder, name, elements);
  else if (reads_ == Reads::Sizes)
    elements.count = sized ? extent.count : bytesInFile(content) / extent.elementSize;
  else if (ranges != nullptr)
    elements.raw = readSparseFile(*content, *ranges, extent);
  else if (content != nullptr && content->key == "file")
    readFileContent(*content, types_, holder, elements);
  else if (!sized)
    entry.reject("'count' is missing");
  else if (content != nullptr && content->key == "random")
    elements.raw = readRandom(*content, types_, extent);
  else if (content != nullptr && !isCompound(*content))
    elements.raw = readFill(*content, types_, extent);
  else if (content != nullptr)
    content->rejectAsNot("a number or \"iota\"");
  return elements;
}

void ValueReader::readItems(const Entry& list, const Type& holder, const std::string& name,
                            Elements& elements) {
  const Extent extent = list.blame([&] { return extentOf(types_, holder, elements); });
  if (isAggregate(types_[extent.element]) && !list.items().empty() &&
      llvm::none_of(list.items(), isCompound))
    elements.raw = readFlatList(list, types_, extent.element);
  else
    for (const Entry& item : list.items())
      elements.items.push_back(
          read(item, {extent.element}, fmt::format("{}.{}", name, elements.items.size())));

  const std::uint64_t given =
      std::max(elements.items.size(), elements.raw.size() / extent.elementSize);
  if (const std::uint64_t room = elements.count.value_or(extent.count);
      given > room && (elements.count || holder.kind == Kind::Array))
    list.reject("{} elements are given, but there is room for {}", given, room);
}

std::string ValueReader::byName(const std::string& written) const {
  const std::string variable = written.substr(0, written.find('.'));
  const std::optional<std::size_t> position = positionOf(variable, parameters_);
  return position ? parameters_[*position].name + written.substr(variable.size()) : written;
}

std::string ValueReader::bufferNamed(const Entry& entry, const std::string& written) const {
  std::string name = byName(written);
  if (buffers_.contains(name))
    return name;
  const auto names = llvm::make_first_range(buffers_);
  entry.reject("the case has no buffer '{}'{}", written,
               suggestionFor(name, {names.begin(), names.end()}));
}

void ValueReader::checkPointers() const {
  for (const auto& [entry, within] : pointers_)
    if (const std::uint64_t size = buffers_.at(bufferNamed(*entry, within.buffer)).bytes();
        within.offset > size)
      entry->reject("the offset {} is past the {} bytes of {}", within.offset, size, within.buffer);
}

Blob ValueReader::readContent(const Entry& entry, const std::string& buffer) {
  const Extent extent = buffers_.at(buffer);
  const Type array = arrayOf(types_, extent.element, extent.count);
  Elements elements;
  if (isCompound(entry))
    elements = readElements(entry, array, buffer);
  else
    readFileContent(entry, types_, array, elements);
  const Blob content = contentOf(types_, array, elements);
  if (content.size() != extent.bytes())
    entry.reject("{} elements are given, but {} has {}", content.size() / extent.elementSize,
                 buffer, extent.count);
  return content;
}

Value shapeOf(const Entry& entry) {
  if (isTable(entry) && entry.find(tensorMapKey) != nullptr)
    return {Fields{{{"data"}}}};
  for (const std::string_view key : {textureKey, surfaceKey})
    if (isTable(entry) && entry.find(key) != nullptr)
      return {Elements{.type = fmt::format("({})", key)}};
  if (isTable(entry) && (entry.find("bytes") != nullptr || entry.find("pointers") != nullptr)) {
    Fields fields;
    if (const Entry* pointers = entry.find("pointers"))
      for (const Entry& pointer : pointers->members())
        fields.members.push_back({pointer.key, shapeOf(pointer)});
    return {std::move(fields)};
  }
  const auto* text = entry.as<std::string>();
  const llvm::StringRef word = text != nullptr ? llvm::StringRef(*text) : "";
  if (isCompound(entry) || word.starts_with_insensitive("null"))
    return {Null{}};
  if (entry.as<double>() != nullptr || word.contains("nan"))
    return {0.0};
  const auto* number = entry.as<std::int64_t>();
  return {Integer{word.starts_with('-') || (number != nullptr && *number < 0) ? -1 : 0}};
}

std::optional<std::size_t> positionOf(std::string_view key,
                                      const std::vector<Variable>& parameters) {
  for (const auto name : {&Variable::name, &Variable::symbol})
    if (const auto named = std::ranges::find(parameters, key, name);
        named != parameters.end() && !key.empty())
      return named - parameters.begin();
  llvm::StringRef number = key;
  std::size_t position = 0;
  if (number.consume_front("arg") && !number.getAsInteger(10, position) &&
      position < parameters.size())
    return position;
  return std::nullopt;
}

} // namespace cureduce
