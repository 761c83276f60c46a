#include "workers/ptx_case.h"

#include "kernel/values/raw_bytes.h"
#include "kernel/values/scalars.h"
#include "oracle/nvidia/nvcc.h"
#include "toolkit/flags/host.h"
#include "toolkit/flags/targets.h"

#include <llvm/ADT/StringExtras.h>

namespace cureduce {
namespace {

/// Each parameter as its bytes and pointers.
class ArgumentWriter {
public:
  explicit ArgumentWriter(const Inputs& inputs) : inputs_(inputs) {}

  Value valueOf(const Region& parameter, const std::string& name) {
    Bytes bytes = parameter.content.copy();
    bytes.resize(parameter.size);
    if (parameter.size == sizeof(void*) && !parameter.relocations.empty())
      return pointerTo(parameter.relocations.front(), name);
    if (!isAggregate(inputs_.types[parameter.type]) && parameter.size <= sizeof(std::uint64_t)) {
      std::uint64_t number = 0;
      std::memcpy(&number, bytes.data(), bytes.size());
      if (inputs_.types[parameter.type].kind != Type::Kind::Float)
        return {Integer{number}};
    }
    Fields pointers;
    for (const Relocation& relocation : parameter.relocations)
      pointers.members.push_back({std::to_string(relocation.at)});
    std::vector<Type> types;
    const TypeId type = addRawBytes(types, parameter.size, 1, pointers);
    Fields fields;
    for (const Member& member : types[type].members) {
      const auto start = bytes.begin() + member.bitOffset / 8;
      const auto pointer =
          std::ranges::find(parameter.relocations, member.bitOffset / 8, &Relocation::at);
      fields.members.push_back(
          {member.name,
           pointer != parameter.relocations.end()
               ? pointerTo(*pointer, name + "." + member.name)
               : Value{Elements{.raw = Blob(Bytes(start, start + types[member.type].size))}}});
    }
    return {std::move(fields)};
  }

private:
  Value pointerTo(const Relocation& pointer, const std::string& name) {
    std::string& owner = owners_[pointer.buffer];
    if (owner.empty() && pointer.offset == 0)
      owner = name;
    if (owner != name)
      return {Within{owner, pointer.offset}};
    const Region& buffer = inputs_.buffers[pointer.buffer];
    return {Elements{.count = buffer.size, .raw = buffer.content}};
  }

  const Inputs& inputs_;
  std::map<std::uint32_t, std::string> owners_;
};

} // namespace

Case ptxCaseOf(Workers& workers, const Module& module, const Compile& compile,
               const Inputs& inputs) {
  Case outline{.kernel = module.kernelSymbol,
               .launch = inputs.launch,
               .compile = {Compiler::Ptxas, targetOf(compile).arch}};
  for (const llvm::StringRef flag : compile.flags)
    if (flag.starts_with("-Xptxas") || flag.starts_with("--fmad") || flag.starts_with("--maxrreg"))
      addFlags(outline.compile, {flag.str()});
  std::string text;
  for (const llvm::StringRef line : llvm::split(module.ptx, '\n'))
    text += (line.contains(symbolTableName) && line.contains('=') ? "" : line.str()) + '\n';
  const TemporaryFolder folder;
  writeFile(folder.path() / "kernel.ptx", text);
  Case ptxCase = workers.stepZero(folder.path() / "kernel.ptx", outline);
  ptxCase.source.files = {"kernel.ptx"};

  ArgumentWriter writer(inputs);
  const Signature signature = workers.signatureOf(ptxCase);
  // A pointer into a buffer may come before that buffer's own, so all are written twice.
  for (int round = 0; round < 2; ++round)
    for (const auto [variable, region] : llvm::zip(signature.parameters, inputs.parameters))
      ptxCase.arguments[variable.name] = writer.valueOf(region, variable.name);
  for (const Region& global : inputs.globals)
    if (const auto symbol = module.globalSymbols.find(global.name);
        symbol != module.globalSymbols.end())
      ptxCase.globals[symbol->second] = {Elements{.raw = global.content}};
  return ptxCase;
}

Compilation ptxOfFile(Workers& workers, const fs::path& source, Compile compile,
                      const std::string& kernel, std::vector<Variable> globals) {
  Toolkit toolkit = workers.toolkit();
  toolkit.hostCompilerFlags = hostCompilerFlagsFor(compile);
  takeHostCompilerFlags(compile.flags);
  compile.compiler = Compiler::Nvcc;
  addFlags(compile, {"-lineinfo"});
  return workers.compile({toolkit,
                          compile,
                          fmt::format("#include \"{}\"\n", fs::absolute(source).string()),
                          {kernel},
                          std::move(globals)});
}

} // namespace cureduce
