#include "tests/helpers/faulty/faults.h"

#include <llvm/Support/Regex.h>

namespace cureduce::faulty {
namespace {

/// A part of an instruction's name, and what a careless compiler may write in its place.
constexpr std::pair<llvm::StringRef, llvm::StringRef> slips[] = {
    {"add.", "sub."},     {"sub.", "add."},   {"mul.f", "add.f"}, {"mul.lo.", "add."},
    {"div.rn", "mul.rn"}, {"max.", "min."},   {"min.", "max."},   {"and.", "or."},
    {"or.", "and."},      {"shl.b", "shr.u"}, {"shr.s", "shr.u"}, {"shr.u", "shl.b"},
    {"neg.", "abs."},     {"abs.", "neg."},   {"ex2.", "lg2."},   {"lg2.", "ex2."},
    {"rsqrt.", "sqrt."},  {"sqrt.", "rcp."},  {"rcp.", "sqrt."},  {".lt.", ".le."},
    {".ge.", ".gt."},     {".gt.", ".ge."},   {".eq.", ".ne."},   {".ne.", ".eq."},
    {".bfly.", ".down."}, {".up.", ".down."}, {".add.", ".max."}, {".s32", ".u32"},
    {".hi.", ".lo."},     {".rzi.", ".rni."}};

struct Instruction {
  std::string guard;
  std::string name;
  std::vector<std::string> operands;

  std::string text() const {
    return fmt::format("{}{} {};", guard, name, fmt::join(operands, ", "));
  }
};

/// NVVM writes one on each line. The members of a group count as operands, with its braces.
std::optional<Instruction> instructionIn(llvm::StringRef line) {
  static const llvm::Regex shape("^\t(@!?%p[0-9]+ )?([a-z][a-z0-9_.:]*)[ \t]+([^;]*);$");
  llvm::SmallVector<llvm::StringRef, 4> parts;
  if (!shape.match(line, &parts))
    return std::nullopt;
  Instruction instruction{parts[1].str(), parts[2].str()};
  for (const llvm::StringRef operand : llvm::split(parts[3], ','))
    instruction.operands.push_back(operand.trim().str());
  return instruction;
}

/// The register before it, the next address, the next integer, or twice the float.
std::optional<std::string> neighbourOf(llvm::StringRef operand) {
  static const llvm::Regex registerName(R"(^(\{?%[a-z]+)([0-9]+)(\}?)$)");
  llvm::SmallVector<llvm::StringRef, 4> parts;
  std::int64_t number = 0;
  if (registerName.match(operand, &parts) && !parts[2].getAsInteger(10, number))
    return fmt::format("{}{}{}", parts[1].str(), number - 1, parts[3].str());
  if (operand.starts_with("[%")) {
    const auto [base, offset] = operand.drop_back().split('+');
    offset.getAsInteger(10, number);
    return fmt::format("{}+{}]", base.str(), number + 4);
  }
  constexpr std::int64_t one = 0x3f800000;
  constexpr std::int64_t doubling = 0x800000;
  if (operand.consume_front("0f") && !operand.getAsInteger(16, number))
    return fmt::format("0f{:08X}", number == 0 ? one : number + doubling);
  if (!operand.getAsInteger(10, number))
    return fmt::to_string(number + 1);
  return std::nullopt;
}

std::set<std::string> wrongFormsOf(const Instruction& right) {
  std::set<std::string> forms{""};
  const auto change = [&](auto edit) {
    Instruction wrong = right;
    edit(wrong);
    forms.insert(wrong.text());
  };
  for (const auto& slip : slips)
    if (const std::size_t at = right.name.find(slip.first); at != std::string::npos)
      change([&](Instruction& wrong) { wrong.name.replace(at, slip.first.size(), slip.second); });
  if (!right.guard.empty())
    change([](Instruction& wrong) {
      wrong.guard[1] == '!' ? wrong.guard.erase(1, 1) : wrong.guard.insert(1, "!");
    });
  for (std::size_t index = 0; index < right.operands.size(); ++index)
    if (const std::optional<std::string> neighbour = neighbourOf(right.operands[index]))
      change([&](Instruction& wrong) { wrong.operands[index] = *neighbour; });
  if (right.operands.size() >= 3)
    change([](Instruction& wrong) { std::swap(wrong.operands[1], wrong.operands.back()); });
  if (const llvm::StringRef result = right.operands[0];
      result.starts_with("%f") && !result.starts_with("%fd"))
    forms.insert(fmt::format("{0} {1}mul.rn.f32 {2}, {2}, 0f3F83D70A;", right.text(), right.guard,
                             result.str()));
  forms.erase(right.text());
  return forms;
}

} // namespace

std::vector<Fault> faultsOf(std::string_view ptx) {
  std::vector<Fault> faults;
  for (const llvm::StringRef line : llvm::split(ptx, '\n'))
    if (const std::optional<Instruction> instruction = instructionIn(line))
      for (const std::string& wrong : wrongFormsOf(*instruction))
        faults.push_back({static_cast<std::size_t>(line.data() - ptx.data()), line.str(), wrong});
  return faults;
}

} // namespace cureduce::faulty
