// Numbers the registers and labels in the order of their use, declares each kind of register once,
// and gives the kernel, its parameters and all else plain names.

#include "frontend/ptx/ptx_source.h"
#include "transforms/ptx/draft.h"

namespace cureduce::transforms::assembly {
namespace {

using Names = llvm::StringMap<std::string>;

/// The type with which it is declared, and the start of its name.
std::pair<std::string, std::string> familyOf(ptx::ScalarType type) {
  if (type.kind == ptx::ScalarType::Kind::Float)
    return {fmt::format("f{}", type.bits), type.bits == 32 ? "%f" : "%fd"};
  if (type.bits == 1)
    return {"pred", "%p"};
  return {fmt::format("b{}", type.bits),
          std::array{"%rc", "%rs", "%r", "%rd"}[std::countr_zero(type.size())]};
}

/// With spaces only between a guard, a mnemonic and its operands.
std::string evenlySpaced(const ptx::Line& line) {
  std::vector<std::string> operands;
  for (const std::string_view operand : line.operands) {
    std::string& text = operands.emplace_back();
    for (const char character : operand)
      if (character != ' ')
        text += character == ',' ? std::string(", ") : std::string(1, character);
  }
  std::string text = withOperands(line, operands);
  return operands.empty() ? text.erase(text.size() - 2, 1) : text;
}

class Tidier {
public:
  explicit Tidier(const PtxSubject& subject) : subject_(subject) {}

  Edit run() && {
    nameSymbols();
    for (const ptx::Item& item : subject_.items)
      if (item.body.empty() && item.kind != ptx::Item::Kind::Header)
        put(item.text, renamed(item.text, std::bind_front(&Tidier::symbolFor, this)));
    for (const PtxFunction& function : subject_.functions) {
      putHead(function.item);
      putBody(function);
    }
    renameSettings();
    return std::move(edit_);
  }

private:
  void nameSymbols() {
    const ptx::Item& kernel = subject_.kernel().item;
    symbols_[kernel.name] = "kernel";
    for (const auto [position, parameter] : llvm::enumerate(kernel.parameters))
      symbols_[parameter.declaration.name] = values_[nameOfParameter(parameter.declaration.name)] =
          fmt::format("arg{}", position);
    llvm::StringMap<unsigned> counts;
    const auto name = [&](std::string_view old, const char* stem) {
      if (!symbols_.contains(old))
        symbols_[old] = fmt::format("{}{}", stem, counts[stem]++);
    };
    for (const ptx::Item& item : subject_.items) {
      // A function with no body is the driver's, such as `vprintf`.
      if (!item.body.empty())
        name(item.name, "function");
      for (const ptx::Parameter& parameter : item.parameters)
        name(parameter.declaration.name, "input");
      for (const ptx::Declaration& variable : item.variables) {
        name(variable.name, "data");
        values_[variable.name] = symbols_[variable.name];
      }
      for (const ptx::Line& line : item.body) {
        for (const ptx::Declaration& declaration : line.declarations)
          if (declaration.space != ptx::StateSpace::Register)
            name(declaration.name, "local");
        if (!line.isInstruction() && !line.name.empty())
          name(line.name, "L");
      }
    }
  }

  std::optional<std::string> symbolFor(std::string_view word) const {
    return symbols_.contains(word) ? std::optional(symbols_.at(word)) : std::nullopt;
  }

  void put(std::string_view old, std::string text) {
    if (text != old)
      edit_.replace(subject_.rangeOf(old), {std::move(text)});
  }

  void putHead(const ptx::Item& function) {
    const auto plain = std::bind_front(&Tidier::symbolFor, this);
    std::vector<std::string> parameters;
    parameters.reserve(function.parameters.size());
    for (const ptx::Parameter& parameter : function.parameters)
      parameters.push_back(renamed(parameter.text, plain));
    put(function.name, symbols_.at(function.name));
    put(function.parameterList, parameters.size() > 2
                                    ? fmt::format("(\n  {})", fmt::join(parameters, ",\n  "))
                                    : fmt::format("({})", fmt::join(parameters, ", ")));
  }

  void putBody(const PtxFunction& function) {
    const std::vector<ptx::NamedRegister>& registers = function.flow.registers();
    std::map<std::pair<std::string, std::string>, unsigned> counts;
    std::vector<std::string> names;
    names.reserve(registers.size());
    for (const auto& [name, type] : registers)
      names.push_back(type.bits == 0
                          ? std::string(name)
                          : familyOf(type).second + std::to_string(counts[familyOf(type)]++));
    std::string declarations;
    for (const auto& [family, count] : counts)
      declarations += fmt::format("\n  .reg .{} {}<{}>;", family.first, family.second, count);
    const auto isRenumbered = [](const ptx::Declaration& own) {
      return own.space == ptx::StateSpace::Register && own.size != 0 && own.size == own.type.size();
    };
    // Each line is taken with the blanks before it, so that it gets its indentation too.
    const char* end = function[0].text.end();
    for (const auto [id, line] : llvm::drop_begin(llvm::enumerate(function.item.body))) {
      const std::string_view old(std::exchange(end, line.text.end()), line.text.end());
      const bool isOutdented =
          line.kind == ptx::Statement::Kind::Label || id + 1 == function.item.body.size();
      std::string text = std::exchange(declarations, "");
      if (line.declarations.empty() || !isRenumbered(line.declarations.front()))
        text +=
            (isOutdented ? "\n" : "\n  ") +
            renamed(line.isInstruction() ? evenlySpaced(line) : std::string(line.text),
                    [&](std::string_view word) {
                      const std::optional<ptx::RegisterId> own =
                          function.flow.registerNamed(word, id);
                      return own && registers[*own].type.bits != 0 ? names[*own] : symbolFor(word);
                    });
      // The new text takes the origin of its first byte, which must be the line's own.
      const std::size_t start = std::min(text.rfind('\n') + 1, text.size());
      const std::size_t blanks = old.size() - line.text.size();
      if (text != old)
        edit_
            .replace(subject_.rangeOf(old.substr(0, blanks)),
                     {text.substr(0, text.find_first_not_of(' ', start))})
            .replace(subject_.rangeOf(line.text),
                     {llvm::StringRef(text).substr(start).ltrim().str()});
    }
  }

  std::string renamedBuffer(llvm::StringRef buffer) const {
    const llvm::StringRef owner = buffer.split('.').first;
    return (values_.contains(owner) ? values_.at(owner) : owner.str()) +
           buffer.substr(owner.size()).str();
  }

  void renameWithin(Value& value) const {
    if (auto* within = std::get_if<Within>(&value.form))
      within->buffer = renamedBuffer(within->buffer);
    if (auto* fields = std::get_if<Fields>(&value.form))
      for (NamedValue& member : fields->members)
        renameWithin(member.value);
  }

  void renameSettings() {
    const Case& old = subject_.kernelCase;
    for (const auto& [values, changes] :
         {std::pair(&Case::arguments, &Edit::arguments), std::pair(&Case::globals, &Edit::globals)})
      for (auto [name, value] : old.*values) {
        renameWithin(value);
        (edit_.*changes).try_emplace(name);
        (edit_.*changes)[renamedBuffer(name)] = std::move(value);
      }
    edit_.kernel = "kernel";
    edit_.outputs.emplace();
    for (const std::string& output : old.oracle.outputs)
      edit_.outputs->push_back(renamedBuffer(output));
  }

  const PtxSubject& subject_;
  Names symbols_;
  /// By the names that the case has for parameters and variables.
  Names values_;
  Edit edit_;
};

} // namespace

Edits tidy(const PtxSubject& subject) {
  Edit edit = Tidier(subject).run();
  return edit.replacements.empty() ? Edits{} : Edits{std::move(edit)};
}

} // namespace cureduce::transforms::assembly
