#include "tests/helpers/case_folder.h"

#include "kernel/values/element_types.h"

#include <gtest/gtest.h>

namespace cureduce::test {
namespace {

using enum Type::Kind;

void addStructs(Signature& signature) {
  const auto add = [&](const std::string& name, std::uint64_t size,
                       const std::vector<std::tuple<std::string, std::string, int, int>>& members) {
    const TypeId id = signature.types.size();
    signature.types.push_back(
        {.kind = Struct, .spelling = name, .size = size, .isUnion = name == "Word"});
    for (const auto& [type, member, bitOffset, bitWidth] : members) {
      const TypeId memberType = typeOf(signature, type);
      signature.types[id].members.push_back(
          {member, memberType, static_cast<std::uint64_t>(bitOffset),
           bitWidth == 0 ? std::nullopt : std::optional<std::uint32_t>(bitWidth)});
    }
  };
  add("Pair", 8, {{"int", "first", 0, 0}, {"int", "second", 32, 0}});
  add("Padded", 8, {{"uint8", "tag", 0, 0}, {"int", "value", 32, 0}});
  add("Flags", 4, {{"unsigned", "low", 0, 3}, {"int", "middle", 3, 7}, {"bool", "high", 10, 1}});
  add("Params", 24,
      {{"int", "gain", 0, 0}, {"short*", "rows", 64, 0}, {"float[2]", "taps", 128, 0}});
  add("Node", 16, {{"Node*", "next", 0, 0}, {"int", "count", 64, 0}});
  add("Word", 4, {{"uint8", "low", 0, 0}, {"float", "real", 0, 0}, {"unsigned", "bits", 0, 0}});
}

} // namespace

TypeId typeOf(Signature& signature, const std::string& spelling) {
  if (const std::optional<TypeId> known = typeNamed(signature.types, spelling))
    return *known;
  Type type{.spelling = spelling};
  if (spelling.ends_with("*")) {
    type = {Pointer, spelling, 8, 8, typeOf(signature, spelling.substr(0, spelling.size() - 1))};
  } else if (const std::size_t open = spelling.find('['); open != std::string::npos) {
    type.kind = Array;
    type.count = std::stoi(spelling.substr(open + 1));
    type.element =
        typeOf(signature, spelling.substr(0, open) + spelling.substr(spelling.find(']') + 1));
    type.size = type.count * signature.types[type.element].size;
  }
  signature.types.push_back(type);
  return signature.types.size() - 1;
}

Signature signatureOf(const std::vector<std::string>& parameters,
                      const std::vector<std::string>& globals) {
  Signature signature{.kernel = "k", .types = typesOf({})};
  signature.types.push_back(
      {.kind = Unsigned, .spelling = "Mode", .size = 4, .enumerators = {{"Off", 0}, {"Fast", 4}}});
  signature.types.push_back({.kind = Signed, .spelling = "__int128", .size = 16});
  addStructs(signature);
  const auto variableOf = [&](const std::string& declaration) {
    const std::size_t space = declaration.rfind(' ');
    return Variable{declaration.substr(space + 1), typeOf(signature, declaration.substr(0, space))};
  };
  std::ranges::transform(parameters, std::back_inserter(signature.parameters), variableOf);
  std::ranges::transform(globals, std::back_inserter(signature.globals), variableOf);
  return signature;
}

CaseFolder::CaseFolder() : folder_(fs::temp_directory_path() / "case folder") {
  add("kernel.cu", "");
}

void CaseFolder::add(const std::string& name, std::string_view content) const {
  writeFile(path() / name, content);
}

Case CaseFolder::readWhole(std::string_view text, const Signature& signature) const {
  add("case.toml", text);
  const CaseFile file(path());
  Case kernelCase = file.outline();
  file.readValues(kernelCase, signature);
  return kernelCase;
}

Case CaseFolder::read(std::string_view tables, const Signature& signature) const {
  return readWhole(fmt::format("source = \"kernel.cu\"\n[launch]\ngrid = 1\nblock = 1\n{}", tables),
                   signature);
}

Inputs CaseFolder::inputs(std::string_view arguments, const Signature& signature) const {
  return bind(read(fmt::format("[args]\n{}", arguments), signature), signature);
}

std::string CaseFolder::refusal(const std::function<void()>& step) const {
  try {
    step();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::BadInput);
    std::string message = error.what();
    const std::string prefix = path().string() + "/";
    for (std::size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix))
      message.erase(at, prefix.size());
    return message;
  }
  return "(accepted)";
}

std::vector<std::string> pointersIn(const Inputs& inputs) {
  std::vector<std::string> pointers;
  for (const std::vector<Region>* regions : {&inputs.parameters, &inputs.buffers, &inputs.globals})
    for (const Region& region : *regions)
      for (const auto& [at, buffer, offset] : region.relocations)
        pointers.push_back(
            fmt::format("{}@{} -> {}+{}", region.name, at, inputs.buffers.at(buffer).name, offset));
  return pointers;
}

} // namespace cureduce::test
