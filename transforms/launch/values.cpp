#include "transforms/launch/values.h"

#include "kernel/values/binding.h"
#include "kernel/values/decoding.h"

#include <algorithm>
#include <llvm/Support/MathExtras.h>

namespace cureduce::transforms::launch {
namespace {

using Visit = std::function<void(const Site&)>;

const Elements* elementsAt(const Site& site) {
  const bool holder =
      site.type().kind == Type::Kind::Pointer || site.type().kind == Type::Kind::Array;
  return holder ? std::get_if<Elements>(&site.value.form) : nullptr;
}

void walk(const Site& site, const Visit& visit);

void walkFields(const Site& site, const Fields& fields, const Visit& visit) {
  for (std::size_t index = 0; index < fields.members.size(); ++index) {
    const auto member =
        std::ranges::find(site.type().members, fields.members[index].name, &Member::name);
    const auto replace = [&](Value value) {
      Fields changed = fields;
      changed.members[index].value = std::move(value);
      return site.replace({std::move(changed)});
    };
    if (member != site.type().members.end())
      walk({site.types, fields.members[index].value, site.slot.member(*member), replace}, visit);
  }
}

void walkItems(const Site& site, const Elements& elements, const Visit& visit) {
  const Extent extent = extentOf(site.types, site.type(), elements);
  if (!holdsPointers(site.types, extent.element))
    return;
  for (std::size_t index = 0; index < std::min(elements.items.size(), extent.count); ++index) {
    const auto replace = [&](Value value) {
      Elements changed = elements;
      changed.items[index] = std::move(value);
      return site.replace({std::move(changed)});
    };
    walk({site.types, elements.items[index], {extent.element}, replace}, visit);
  }
}

void walk(const Site& site, const Visit& visit) {
  visit(site);
  if (const auto* fields = std::get_if<Fields>(&site.value.form))
    walkFields(site, *fields, visit);
  else if (const Elements* elements = elementsAt(site))
    walkItems(site, *elements, visit);
}

} // namespace

void forEachValue(const CaseSubject& subject, const Visit& visit) {
  const std::vector<Type> types = typesOf(subject.signature);
  const auto walkAll = [&](const std::vector<Variable>& variables, const auto& values,
                           auto changes) {
    for (const Variable& variable : variables) {
      const auto replace = [&](Value value) {
        Edit edit;
        (edit.*changes)[variable.name] = std::move(value);
        return edit;
      };
      if (const auto value = values.find(variable.name); value != values.end())
        walk({types, value->second, {variable.type}, replace}, visit);
    }
  };
  walkAll(subject.signature.parameters, subject.kernelCase.arguments, &Edit::arguments);
  walkAll(subject.signature.globals, subject.kernelCase.globals, &Edit::globals);
}

std::optional<Data> Data::at(const Site& site) {
  const Elements* elements = elementsAt(site);
  if (elements == nullptr || elements->raw.isLarge() ||
      (!elements->items.empty() &&
       holdsPointers(site.types, extentOf(site.types, site.type(), *elements).element)))
    return std::nullopt;
  return Data(site, *elements);
}

Data::Data(const Site& site, const Elements& elements)
    : site_(&site), extent_(extentOf(site.types, site.type(), elements)),
      content_(contentOf(site.types, site.type(), elements)),
      scalars_(scalarsOf(site.types, extent_.element)) {}

std::vector<Data::Entry> Data::entries() const {
  std::vector<Entry> entries;
  for (std::uint64_t start = 0; start < content_.size(); start += extent_.elementSize)
    for (const Scalar& scalar : scalars_)
      if (load(scalar, content_.bytes().subspan(start)) != 0)
        entries.push_back({start, &scalar});
  return entries;
}

Edit Data::with(Bytes bytes, std::uint64_t count) const {
  bytes.resize(llvm::alignTo(bytesInUse(bytes), extent_.elementSize));
  bytes.shrink_to_fit();
  Elements elements{
      .count = count, .raw = Blob(std::move(bytes)), .type = elementsAt(*site_)->type};
  // Unlike bytes, items keep their meaning when an edit removes a member or changes a type.
  if (auto items =
          fewItemsIn(site_->types, {extent_.element, count, extent_.elementSize}, elements.raw)) {
    elements.items = std::move(*items);
    elements.raw = {};
  }
  return site_->replace({std::move(elements)});
}

} // namespace cureduce::transforms::launch
