#include "kernel/case_file/case_writer.h"

#include "kernel/case_file/settings_reader.h"
#include "kernel/case_file/value_writer.h"
#include "kernel/values/binding.h"

#include <fmt/ranges.h>

namespace cureduce {
namespace {

/// A table with no line is left out.
class Table {
public:
  explicit Table(std::string_view name) : name_(name) {}

  template <class Text>
  void add(std::string_view key, const Text& value) {
    lines_ += fmt::format("{} = {}\n", tomlKey(key), value);
  }
  template <class Number>
  void addGiven(std::string_view key, const std::optional<Number>& number) {
    if (number)
      add(key, *number);
  }
  void addGiven(std::string_view key, const std::string& text) {
    if (!text.empty())
      add(key, tomlString(text));
  }
  void addGiven(std::string_view key, const std::vector<std::string>& texts) {
    if (!texts.empty())
      addList(key, texts);
  }
  void addList(std::string_view key, std::vector<std::string> texts) {
    std::ranges::transform(texts, texts.begin(), tomlString);
    add(key, fmt::format("[{}]", fmt::join(texts, ", ")));
  }

  std::string text() const {
    return lines_.empty() || name_.empty() ? lines_ : fmt::format("\n[{}]\n{}", name_, lines_);
  }

private:
  std::string_view name_;
  std::string lines_;
};

std::string textOf(const Dim3& size) {
  if (size.z != 1)
    return fmt::format("[{}, {}, {}]", size.x, size.y, size.z);
  return size.y != 1 ? fmt::format("[{}, {}]", size.x, size.y) : fmt::to_string(size.x);
}

std::string headOf(const Case& kernelCase) {
  Table table("");
  table.add("source", tomlString(kernelCase.compile.sourceName()));
  table.addGiven("kernel", kernelCase.kernel);
  return table.text();
}

std::string tableOf(const Launch& launch, const std::vector<Region>& buffers) {
  Table table("launch");
  table.add("grid", textOf(launch.grid));
  table.add("block", textOf(launch.block));
  if (launch.sharedBytes != 0)
    table.add("shared_bytes", launch.sharedBytes);
  if (launch.stackBytes != 0)
    table.add("stack_bytes", launch.stackBytes);
  if (launch.heapBytes != 0)
    table.add("heap_bytes", launch.heapBytes);
  if (launch.cooperative)
    table.add("cooperative", true);
  if (launch.cluster != Dim3{})
    table.add("cluster", textOf(launch.cluster));
  std::vector<std::string> written;
  for (const Region& buffer : buffers) {
    std::vector<std::string> ranges;
    for (const auto& [begin, end] : buffer.earlierWrites)
      ranges.push_back(fmt::format("[{}, {}]", begin, end));
    if (!ranges.empty())
      written.push_back(fmt::format("{} = [{}]", tomlKey(buffer.name), fmt::join(ranges, ", ")));
  }
  if (!written.empty())
    table.add("earlier_writes", fmt::format("{{ {} }}", fmt::join(written, ", ")));
  return table.text();
}

std::string tableOf(const Compile& compile) {
  Table table("compile");
  if (compile.compiler != Compiler::Auto && !compile.isPtx())
    table.addGiven("compiler", nameOf(compile.compiler));
  table.addGiven("arch", compile.arch);
  table.addGiven("flags", compile.flags);
  table.addGiven("ptxas", compile.ptxas);
  table.addGiven("framework", compile.framework);
  return table.text();
}

std::string tableOf(std::string_view name, const std::vector<Variable>& variables,
                    const std::map<std::string, Value>& values, ValueWriter& writer) {
  Table table(name);
  for (const Variable& variable : variables)
    if (const auto value = values.find(variable.name); value != values.end())
      table.add(variable.name, writer.write(value->second, variable));
  return table.text();
}

/// What it says of a buffer that is gone, or that has another size by now, is left out.
std::string tableOf(const Oracle& oracle, const std::vector<Region>& buffers, ValueWriter& writer) {
  std::vector<std::string> outputs = oracle.outputs;
  std::erase_if(outputs, [&](const std::string& name) {
    return name != printedName && std::ranges::count(buffers, name, &Region::name) == 0;
  });
  std::vector<std::string> expected;
  for (const Region& buffer : buffers)
    if (const auto answer = oracle.expected.find(buffer.name);
        !buffer.variable && answer != oracle.expected.end() && answer->second.size() == buffer.size)
      expected.push_back(tomlKey(buffer.name) + " = " +
                         writer.addFile(buffer.name + "-expected", answer->second, buffer.size));
  std::vector<std::string> allowed;
  allowed.reserve(oracle.allow.size());
  for (const FindingKind kind : oracle.allow)
    allowed.emplace_back(nameOf(kind));

  Table table("oracle");
  if (oracle.kind != Oracle::Kind::Reference)
    table.addGiven("kind", nameOf(oracle.kind));
  table.addGiven("allow", allowed);
  if (!expected.empty())
    table.add("expected", fmt::format("{{ {} }}", fmt::join(expected, ", ")));
  if (oracle.kind == Oracle::Kind::Reference || oracle.kind == Oracle::Kind::Differential) {
    table.addGiven("outputs", outputs);
    table.addGiven("abs_tol", oracle.absoluteTolerance);
    table.addGiven("rel_tol", oracle.relativeTolerance);
    table.addGiven("runs", oracle.runs);
  }
  if (oracle.kind == Oracle::Kind::Differential &&
      (!oracle.otherFlags.empty() || oracle.otherToolkit.empty()))
    table.addList("other_flags", oracle.otherFlags);
  table.addGiven("other_toolkit", oracle.otherToolkit);
  table.addGiven("match", oracle.match);
  table.addGiven("command", oracle.command);
  table.addGiven("expected_command", oracle.expectedCommand);
  table.addGiven("timeout", oracle.timeoutSeconds);
  return table.text();
}

} // namespace

Files filesOf(const Case& kernelCase, const Signature& signature) {
  const Inputs inputs = bind(kernelCase, signature);
  Files files{{kernelCase.compile.sourceName(), kernelCase.source.text}};
  ValueWriter writer(inputs.types, files);
  std::string text =
      headOf(kernelCase) + tableOf(kernelCase.launch, inputs.buffers) + tableOf(kernelCase.compile);
  text += tableOf("args", signature.parameters, kernelCase.arguments, writer);
  text += tableOf("globals", signature.globals, kernelCase.globals, writer);
  text += tableOf(kernelCase.oracle, inputs.buffers, writer);
  files["case.toml"] = std::move(text);
  return files;
}

const std::string& sourceIn(const Files& files) {
  const auto ptx = files.find("kernel.ptx");
  return ptx != files.end() ? ptx->second : files.at("kernel.cu");
}

} // namespace cureduce
