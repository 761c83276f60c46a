#include "oracle/emulator/code/code.h"

#include "oracle/emulator/code/emitter.h"
#include "oracle/emulator/code/passes.h"

#include <fmt/format.h>

namespace cureduce::emulator {
namespace {

using Kind = ptx::Statement::Kind;

class FunctionDecoder {
public:
  FunctionDecoder(Linker& linker, Function& function)
      : linker_(linker), draft_{function}, scopes_(draft_), emitter_(linker, draft_, scopes_) {}

  void decode(const ptx::FunctionOutline& outline) {
    Function& function = draft_.function;
    for (const ptx::Declaration& parameter : outline.parameters)
      function.parameters.push_back(declareParameter(parameter));
    for (const ptx::Declaration& result : outline.results)
      function.result = declareParameter(result);
    function.code.reserve(llvm::count(outline.body, ';') * 5 / 4);
    ptx::Statement statement;
    for (ptx::Lexer lexer(outline.body); !lexer.at(ptx::Token::Kind::End);) {
      ptx::readStatement(lexer, statement);
      add(statement);
    }
    scopes_.finish();
    emitter_.emit({.opcode = Opcode::Return});
    unsetRegisters(draft_, linker_);
    resolveFramePlaces(draft_, linker_);
    resolveLabels(draft_);
    forwardCopies(draft_);
    mergeCopies(draft_);
    orderBlocks(function);
    assignSlots(draft_);
  }

private:
  FrameRange declareParameter(const ptx::Declaration& parameter) {
    if (parameter.space != ptx::StateSpace::Parameter)
      throw ptx::Unreadable(
          fmt::format("the parameter `{}`, which is no `.param`", parameter.name));
    return scopes_.declareInFrame(parameter);
  }

  void add(const ptx::Statement& statement) {
    switch (statement.kind) {
    case Kind::Instruction:
      return emitter_.emitInstruction(statement);
    case Kind::Label:
      return emitter_.emitLabel(scopes_.defineLabel(statement.name));
    case Kind::BranchTargets:
      return emitter_.addBranchTargets(statement);
    case Kind::Declarations:
      for (const ptx::Declaration& declaration : statement.declarations)
        declare(declaration);
      return;
    case Kind::Position:
      return moveTo(statement.positions);
    case Kind::Open:
      return emitter_.emitLabel(scopes_.open());
    case Kind::Close:
      return scopes_.close();
    case Kind::Other:
      return;
    }
  }

  void declare(const ptx::Declaration& declaration) {
    if (declaration.space == ptx::StateSpace::Register)
      scopes_.declareRegisters(declaration);
    else if (declaration.space <= ptx::StateSpace::Local)
      scopes_.declareInFrame(declaration);
    else
      scopes_.declare(declaration.name, linker_.define(declaration));
  }

  void moveTo(llvm::ArrayRef<ptx::SourcePosition> positions) {
    for (const ptx::SourcePosition& position : positions)
      if (position.line != 0 && linker_.isMainFile(position.file))
        return emitter_.moveTo(linker_.siteOf({position.line, position.column}));
  }

  Linker& linker_;
  Draft draft_;
  Scopes scopes_;
  Emitter emitter_;
};

/// A function that cannot be read as a whole matters only if it is called.
void decodeFunction(Linker& linker, Function& function, const ptx::FunctionOutline& outline) try {
  FunctionDecoder(linker, function).decode(outline);
} catch (const ptx::Unreadable& error) {
  function.code = {{.opcode = Opcode::Unsupported}};
  function.texts = {error.what()};
}

bool mayStop(const Function& function) {
  return function.code.empty() ? function.name == "__assertfail"
                               : llvm::any_of(function.code, [](const Instruction& instruction) {
                                   return instruction.opcode >= Opcode::Exit;
                                 });
}

} // namespace

llvm::SmallVector<FrameRange> Function::escapingRanges() const {
  if (frameEscapes)
    return {{0, frameSize}};
  llvm::SmallVector<FrameRange> ranges;
  for (const Local& local : locals)
    if (local.escapes)
      ranges.push_back(local.range);
  return ranges;
}

Code decode(const Module& module) {
  const ptx::Outline outline = ptx::readOutline(module.ptx);
  const auto kernel = outline.functions.find(module.kernelSymbol);
  if (kernel == outline.functions.end() || kernel->second.body.empty())
    throw ptx::Unreadable(fmt::format("a module without the kernel `{}`", module.kernelSymbol));
  Code code{.maxThreads = kernel->second.maxThreads};
  if (std::vector<std::uint64_t> sizes = kernel->second.cluster; !sizes.empty()) {
    sizes.resize(3, 1);
    code.cluster = {std::uint32_t(sizes[0]), std::uint32_t(sizes[1]), std::uint32_t(sizes[2])};
  }
  Linker linker(outline, code);
  linker.symbol(module.kernelSymbol);
  // An output that the kernel never names must still be read.
  for (const std::string& symbol : llvm::make_second_range(module.globalSymbols))
    linker.keepVariable(symbol);
  // Decoding a function adds those that it names.
  for (std::size_t index = 0; index < code.functions.size(); ++index) {
    Function& function = code.functions[index];
    if (const ptx::FunctionOutline& text = outline.functions.at(function.name); !text.body.empty())
      decodeFunction(linker, function, text);
    code.calleesMayStop |= index > 0 && mayStop(function);
  }
  return code;
}

} // namespace cureduce::emulator
