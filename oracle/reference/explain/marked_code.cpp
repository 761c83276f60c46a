#include "oracle/reference/explain/marked_code.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace cureduce::explaining {
namespace {

using Kind = MarkedInstruction::Kind;

bool usesCallParameter(const ptx::Line& line) {
  return line.name.starts_with("ld.param") || line.name.starts_with("st.param");
}

Kind kindOf(const ptx::Line& line) {
  const auto is = [&](std::initializer_list<std::string_view> opcodes) {
    return llvm::is_contained(opcodes, line.opcode());
  };
  return is({"mov", "cvta"}) || usesCallParameter(line) ? Kind::Passes
         : is({"ld", "ldu", "st", "selp", "stmatrix"})  ? Kind::Moves
         : is({"cp"})                                   ? Kind::Copies
         : is({"setp"})                                 ? Kind::Compares
         : is({"shfl"})                                 ? Kind::Shuffles
         : is({"vote", "redux", "match", "mma", "wmma", "wgmma", "ldmatrix", "movmatrix"})
             ? Kind::Combines
         : is({"bra", "brx"}) ? Kind::Branches
         : is({"call"})       ? Kind::Calls
         : is({"ret"})        ? Kind::Returns
                              : Kind::Computes;
}

/// Compilers end a parameter's name with its number, in the caller and in the callee alike.
std::uint32_t parameterAt(llvm::StringRef address, unsigned byte) {
  const auto [name, offset] = address.trim("[] \t").split('+');
  unsigned number = 0;
  unsigned at = 0;
  name.trim().substr(name.trim().rtrim("0123456789").size()).getAsInteger(10, number);
  offset.trim().getAsInteger(0, at);
  return (name.contains("retval") ? 63 : number % 63) << 10 | (at + byte) % 1024;
}

class Marker {
public:
  explicit Marker(const Module& module) : text_(module.ptx), code_{module} {}

  MarkedCode run() && {
    code_.module.ptx.clear();
    const char* copied = text_.data();
    std::vector<std::string_view> defined;
    const std::vector<ptx::Item> items = ptx::readListing(text_);
    for (const ptx::Item& item : items)
      if (!item.body.empty())
        defined.push_back(item.name);
    for (const ptx::Item& item : items) {
      if (item.body.empty())
        continue;
      const ptx::Flow flow(item);
      for (const auto [id, line] : llvm::enumerate(item.body)) {
        if (!line.isInstruction())
          continue;
        code_.module.ptx.append(copied, line.text.begin());
        copied = line.text.data() + line.text.size();
        add(item, flow, id);
        // The runtime's functions have no `ret`.
        if (MarkedInstruction& last = code_.instructions.back();
            last.kind == Kind::Calls && llvm::none_of(line.operands, [&](std::string_view word) {
              return llvm::is_contained(defined, word) || word.starts_with('%');
            }))
          last.kind = Kind::Computes;
      }
      firstRegister_ += flow.registers().size();
    }
    code_.module.ptx.append(copied, text_.data() + text_.size());
    return std::move(code_);
  }

private:
  static void readTypes(MarkedInstruction& instruction) {
    llvm::SmallVector<llvm::StringRef> types;
    for (const llvm::StringRef word : llvm::split(instruction.name, '.'))
      if (word.size() == 2 && word[0] == 'v' && llvm::isDigit(word[1]))
        instruction.parts = word[1] - '0';
      else if (ptx::scalarTypeNamed(word) || word.starts_with("bf16") || word == "f16x2")
        types.push_back(word);
    const auto typed = [](llvm::StringRef type) {
      return type.starts_with("b") && !type.starts_with("bf") ? "" : type.str();
    };
    if (types.empty())
      return;
    instruction.resultType = typed(types.front());
    instruction.sourceType =
        typed(types[instruction.kind == Kind::Combines && types.size() > 2 ? 1 : types.size() - 1]);
  }

  void addSources(MarkedInstruction& instruction, const ptx::Flow& flow, const ptx::Line& line,
                  ptx::LineId id) const {
    const bool hasResult = !flow.stepAt(id).results.empty() && line.opcode() != "wgmma";
    const auto take = [&](std::string_view text, bool isIndex, bool isVector) {
      for (const auto [part, word] : llvm::enumerate(ptx::wordsIn(text)))
        if (const std::optional<ptx::RegisterId> found = flow.registerNamed(word, id))
          instruction.sources.push_back(
              {firstRegister_ + *found, isVector ? std::uint8_t(part) : allParts, isIndex});
    };
    take(line.guard, true, false);
    for (const auto [index, operand] : llvm::drop_begin(llvm::enumerate(line.operands), hasResult))
      take(operand,
           operand.starts_with('[') || instruction.kind == Kind::Copies ||
               (instruction.kind == Kind::Shuffles && index > 1) ||
               (line.opcode() == "selp" && index == 3) ||
               (line.opcode() == "wgmma" && !operand.starts_with('{')),
           line.opcode() == "st" && instruction.parts > 1 && operand.starts_with('{'));
  }

  void add(const ptx::Item& function, const ptx::Flow& flow, ptx::LineId id) {
    const ptx::Line& line = function.body[id];
    const std::size_t number = code_.instructions.size();
    MarkedInstruction& instruction =
        code_.instructions.emplace_back(MarkedInstruction{kindOf(line), std::string(line.name)});
    readTypes(instruction);
    addSources(instruction, flow, line, id);
    std::string results;
    for (const ptx::RegisterId result : flow.stepAt(id).results) {
      const auto& [name, type] = flow.registers()[result];
      instruction.results.push_back(firstRegister_ + result);
      results += fmt::format(", {}", type.bits != 0 ? name : "0");
    }
    if (!instruction.results.empty())
      instruction.resultBits = flow.registers()[flow.stepAt(id).results[0]].type.bits;
    const unsigned bytes = ptx::scalarTypeNamed(llvm::StringRef(line.name).rsplit('.').second)
                               .value_or(ptx::ScalarType{})
                               .size();
    for (unsigned part = 0; usesCallParameter(line) && part < instruction.parts; ++part)
      if (line.opcode() == "st")
        instruction.results.push_back(parameterAt(line.operands[0], part * bytes));
      else if (function.kind != ptx::Item::Kind::Kernel ||
               llvm::StringRef(line.operands[1]).contains("retval"))
        instruction.sources.push_back(
            {parameterAt(line.operands[1], part * bytes), std::uint8_t(part)});

    const auto guards = ptx::wordsIn(line.guard);
    std::string before =
        fmt::format("cureduce.at {}, {}, {:d}", number, guards.empty() ? "1" : guards[0],
                    llvm::StringRef(line.guard).contains('!'));
    if (instruction.kind == Kind::Shuffles || instruction.kind == Kind::Compares)
      for (llvm::StringRef operand :
           llvm::ArrayRef(line.operands).slice(instruction.kind == Kind::Shuffles ? 2 : 1, 2))
        before +=
            (operand.consume_front_insensitive("0f") || operand.consume_front_insensitive("0d")
                 ? ", 0x"
                 : ", ") +
            operand.str();
    code_.module.ptx += fmt::format("{}; {}", before, line.text);
    if (!results.empty())
      code_.module.ptx += fmt::format(" {} cureduce.got {}{};", line.guard, number, results);
  }

  const std::string& text_;
  MarkedCode code_;
  std::uint32_t firstRegister_ = MarkedCode::firstRegister;
};

} // namespace

MarkedCode markCode(const Module& module) { return Marker(module).run(); }

} // namespace cureduce::explaining
