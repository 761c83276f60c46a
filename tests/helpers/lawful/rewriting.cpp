#include "tests/helpers/lawful/rewriting.h"

#include "ptx/outline.h"
#include "ptx/statement.h"
#include "tests/helpers/lawful/dice.h"

#include <llvm/ADT/STLExtras.h>

namespace cureduce::lawful {
namespace {

/// How many ulps each may be moved from the emulator's result, which is the nearest to the truth.
constexpr std::pair<llvm::StringRef, int> allowedUlps[] = {
    {"ex2.approx", 1}, {"lg2.approx", 1}, {"div.approx", 1},    {"div.full", 1},
    {"sin.approx", 4}, {"cos.approx", 4}, {"tanh.approx", 1024}};

std::string textOf(const ptx::Term& term) {
  switch (term.kind) {
  case ptx::Term::Kind::Float:
    return fmt::format("0f{:08X}", term.value);
  case ptx::Term::Kind::Double:
    return fmt::format("0d{:016X}", term.value);
  case ptx::Term::Kind::Integer:
    return fmt::to_string(term.value);
  default:
    return fmt::format("{}{}", term.inverted ? "!" : "", term.name);
  }
}

class BodyRewriter {
public:
  BodyRewriter(const ptx::Outline& outline, const Rewriting& rewriting, Dice& dice)
      : outline_(outline), rewriting_(rewriting), dice_(dice) {}

  std::string run(std::string_view body, bool isKernel) && {
    ptx::Lexer lexer(body);
    while (!lexer.at(ptx::Token::Kind::End)) {
      const char* start = lexer.peek().text.data();
      ptx::readStatement(lexer, statement_);
      const char* end = lexer.at(ptx::Token::Kind::End) ? body.end() : lexer.peek().text.data();
      const bool isFirst = text_.empty();
      addFreely({start, end});
      if (isInstruction() && statement_.name == rewriting_.bug)
        add("{0} xor.b32 {1}, {1}, 1;", guard(), operand(0));
      if (isFirst && isKernel)
        startKernel();
    }
    return std::move(text_);
  }

private:
  template <class... Arguments>
  void add(std::string_view format, const Arguments&... arguments) {
    text_ += fmt::format(fmt::runtime(format), arguments...) + "\n";
  }

  bool isInstruction() const {
    return statement_.kind == ptx::Statement::Kind::Instruction && !statement_.unreadable;
  }
  std::string operand(unsigned index) const { return textOf(statement_.operands[index].terms[0]); }
  std::string guard() const { return statement_.guard ? "@" + textOf(*statement_.guard) : ""; }

  void addFreely(std::string text) {
    if (!isInstruction()) {
      add("{}", text);
      if (statement_.kind == ptx::Statement::Kind::Declarations)
        for (const ptx::Declaration& declaration : statement_.declarations)
          fillWithJunk(declaration);
      if (statement_.kind != ptx::Statement::Kind::Position)
        products_.clear();
      return;
    }
    if (meetsOtherThreads() && dice_.oneIn(3))
      giveWay();
    if (!fuse()) {
      hoist(text);
      roundAnyWay(text);
      add("{}", text);
      addError();
    }
  }

  void startKernel() {
    add("{{ .reg .b32 lawful_sum; add.cc.u32 lawful_sum, {}, 1; }}", dice_.oneIn(2) ? -1 : 0);
    for (const auto& variable : outline_.variables)
      fillWithJunk(variable.second);
  }

  void fillWithJunk(const ptx::Declaration& declaration) {
    if (declaration.space == ptx::StateSpace::Register) {
      const unsigned bits = declaration.type.bits;
      if (bits == 8 || declaration.size != declaration.type.size())
        return;
      for (std::uint32_t index = 0; index < declaration.series.value_or(1); ++index)
        add("mov.{} {}{}, {};", bits == 1 ? "pred" : fmt::format("b{}", bits), declaration.name,
            declaration.series ? fmt::to_string(index) : "", dice_.bits() & ptx::lowBits(bits));
      return;
    }
    const bool isShared = declaration.space == ptx::StateSpace::Shared;
    if (!isShared && declaration.space != ptx::StateSpace::Local)
      return;
    const std::uint64_t size =
        declaration.external ? rewriting_.dynamicSharedBytes : declaration.size;
    for (std::uint64_t at = 0; at < size; ++at)
      add("st.{}.u8 [{}+{}], {};", isShared ? "shared" : "local", declaration.name, at,
          dice_.below(256));
    // Shared variables are declared at the start of the kernel, where all threads pass.
    if (isShared)
      add("barrier.sync 0;");
  }

  bool meetsOtherThreads() const {
    const llvm::StringRef name = statement_.name;
    return llvm::is_contained({"ld", "st", "atom", "red", "activemask"}, name.split('.').first) &&
           !name.contains(".param") && !name.contains(".local");
  }

  /// The emulator lets others run where a thread polls in vain. Each thread, or each warp, polls up
  /// to seven times.
  void giveWay() {
    add(R"({{ .reg .b32 lawful_n, lawful_x; .reg .pred lawful_p;
      mov.u32 lawful_n, %tid.x; shr.u32 lawful_n, lawful_n, {}; mov.u32 lawful_x, %ctaid.x;
      mad.lo.u32 lawful_n, lawful_x, 1031, lawful_n; add.u32 lawful_n, lawful_n, {};
      mul.lo.u32 lawful_n, lawful_n, 2654435761; shr.u32 lawful_n, lawful_n, 29;
      lawful_poll: ld.volatile.global.u32 lawful_x, [lawful_flag];
      setp.ne.u32 lawful_p, lawful_n, 0; sub.u32 lawful_n, lawful_n, 1;
      @lawful_p bra lawful_poll; }})",
        dice_.oneIn(2) ? 0 : 5, dice_.below(1000));
  }

  /// Only instructions with no rounding modifier may be fused. Gives whether this one was.
  bool fuse() {
    const auto [mnemonic, type] = statement_.name.str().split('.');
    const bool isOpen = !statement_.guard && llvm::is_contained({"f32", "ftz.f32", "f64"}, type);
    const llvm::StringRef width = type.take_back(3);
    bool fused = false;
    if (isOpen && (mnemonic == "add" || mnemonic == "sub"))
      for (const unsigned side : {1U, 2U}) {
        const auto product = products_.find(operand(side));
        if (fused || product == products_.end() || dice_.oneIn(3))
          continue;
        const auto signOf = [&](unsigned term) {
          return mnemonic == "sub" && term == 2 ? "neg" : "mov";
        };
        add("{{ .reg .{0} lawful_a, lawful_c; {1}.{0} lawful_a, {3}a; {2}.{0} lawful_c, {4};"
            " fma.rn.{5} {6}, lawful_a, {3}b, lawful_c; }}",
            width.str(), signOf(side), signOf(3 - side), product->second, operand(3 - side),
            type.str(), operand(0));
        fused = true;
      }
    if (!statement_.operands.empty())
      for (const ptx::Term& result : statement_.operands[0].terms)
        products_.erase(textOf(result));
    if (isOpen && mnemonic == "mul")
      add(".reg .{0} {1}a, {1}b; mov.{0} {1}a, {2}; mov.{0} {1}b, {3};", width.str(),
          products_[operand(0)] = fmt::format("lawful_{}", text_.size()), operand(1), operand(2));
    return fused;
  }

  void hoist(std::string& text) {
    if (statement_.name.starts_with("ld.global.nc") && dice_.oneIn(2))
      text.insert(text.find(']'), fmt::format("+{}", rewriting_.distanceToCopy));
  }

  /// These stay within one ulp of the truth, so they may round either way.
  void roundAnyWay(std::string& text) {
    const llvm::StringRef name = statement_.name;
    if ((name.starts_with("rcp.approx") || name.starts_with("sqrt.approx")) &&
        name.ends_with("f32"))
      text.replace(text.find("approx"), std::strlen("approx"), dice_.oneIn(2) ? "rm" : "rp");
  }

  /// Leaves zeros, infinities, NaNs and their neighbours as they are.
  void addError() {
    for (const auto& [stem, ulps] : allowedUlps)
      if (statement_.name.starts_with(stem) && statement_.name.ends_with(".f32") &&
          !statement_.guard)
        add(R"({{ .reg .b32 lawful_bits, lawful_e; .reg .pred lawful_p; mov.b32 lawful_bits, {0};
          and.b32 lawful_e, lawful_bits, 0x7f800000; sub.u32 lawful_e, lawful_e, 0x01000000;
          setp.lt.u32 lawful_p, lawful_e, 0x7d000000;
          @lawful_p add.s32 lawful_bits, lawful_bits, {1}; mov.b32 {0}, lawful_bits; }})",
            operand(0), dice_.oneIn(2) ? ulps : -ulps);
  }

  const ptx::Outline& outline_;
  const Rewriting& rewriting_;
  Dice& dice_;
  ptx::Statement statement_;
  std::string text_;
  /// The registers that hold a product in this block, with the stem of its factors' copies.
  std::map<std::string, std::string> products_;
};

} // namespace

std::string rewrite(const Module& module, const Rewriting& rewriting) {
  const ptx::Outline outline = ptx::readOutline(module.ptx);
  Rewriting settings = rewriting;
  // A variable has no copy, and an address does not tell whether it is one's.
  if (llvm::any_of(outline.variables, [](const auto& variable) {
        return variable.second.space == ptx::StateSpace::Global;
      }))
    settings.distanceToCopy = 0;

  std::map<const char*, std::pair<std::string_view, bool>> bodies;
  for (const auto& [name, function] : outline.functions)
    if (!function.body.empty())
      bodies[function.body.data()] = {function.body, name == module.kernelSymbol};

  Dice dice(rewriting.seed);
  std::string text;
  const char* copied = module.ptx.data();
  for (const auto& [body, isKernel] : llvm::make_second_range(bodies)) {
    text.append(std::exchange(copied, body.end()), body.begin());
    text += BodyRewriter(outline, settings, dice).run(body, isKernel);
  }
  return text + copied + "\n.global .align 4 .u32 lawful_flag;\n";
}

} // namespace cureduce::lawful
