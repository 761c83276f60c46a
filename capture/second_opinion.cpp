#include "capture/second_opinion.h"

#include "kernel/values/element_types.h"
#include "oracle/evidence/divergence.h"
#include "oracle/evidence/doubts.h"

namespace cureduce::capture {
namespace {

Column::Format formatOf(const Scalar& scalar) {
  using enum Column::Format;
  return scalar.kind == Type::Kind::Half       ? F16
         : scalar.kind == Type::Kind::BFloat16 ? BF16
         : scalar.size == sizeof(float)        ? F32
                                               : F64;
}

/// An array without floats needs none. Beside floats, each byte of an integer is a column.
void addColumns(std::vector<Column>& columns, const Trial& trial, std::uint32_t parameter,
                const Relocation& pointer) {
  constexpr std::size_t mostScalars = 32;
  const auto [scalars, stride] =
      numbersOf(trial.analysis().inputs, pointer.buffer, trial.reference().bounds);
  if (scalars.size() > mostScalars || llvm::none_of(scalars, std::mem_fn(&Scalar::isFloating)))
    return;
  for (const Scalar& scalar : scalars)
    for (std::uint32_t byte = 0; byte < (scalar.isFloating() ? 1 : scalar.size); ++byte)
      columns.push_back(
          {parameter, std::uint32_t(pointer.at),
           scalar.isFloating() ? formatOf(scalar) : Column::Format::Byte,
           std::uint32_t((scalar.offset + byte + stride - pointer.offset % stride) % stride),
           std::uint32_t(stride)});
}

} // namespace

std::optional<SecondOpinion> SecondOpinion::after(const Trial& trial, const Toolkit& toolkit,
                                                  const std::vector<Root>& roots) {
  const Inputs& inputs = trial.analysis().inputs;
  const Signature& signature = trial.analysis().signature;
  const Case& kernelCase = trial.kernelCase();
  if (trial.reference().execution.end != End::Finished || !trial.reference().findings.empty() ||
      llvm::any_of(inputs.buffers, [&](const Region& buffer) {
        return buffer.variable || holdsPointers(inputs.types, buffer.type);
      }))
    return std::nullopt;

  SecondOpinion opinion;
  CompileRequest& request = opinion.request_.emplace(
      CompileRequest{toolkit,
                     secondOpinionOn({toolkit, kernelCase.compile}).compile,
                     kernelCase.source.text,
                     {signature.kernel},
                     {},
                     true});
  for (const Region& global : inputs.globals) {
    const auto root = llvm::find_if(roots, [&](const Root& own) {
      return !own.stretch.empty() && own.variable.name == global.name;
    });
    if (root == roots.end())
      continue;
    if (holdsPointers(inputs.types, global.type))
      return std::nullopt;
    request.globals.push_back({global.name});
    opinion.plan_.variables.push_back(root->stretch);
  }
  for (const auto [index, parameter] : llvm::enumerate(inputs.parameters)) {
    if (!parameter.tensorMaps.empty())
      return std::nullopt;
    for (const Relocation& pointer : parameter.relocations)
      addColumns(opinion.plan_.columns, trial, index, pointer);
  }
  return opinion;
}

void SecondOpinion::compile(Tools& tools) {
  const CompileRequest request = *std::exchange(request_, std::nullopt);
  Module module = tools.compile(request).module;
  for (const char* effect : {"vprintf", "malloc", "sust."})
    if (module.ptx.find(effect) != std::string::npos)
      return;
  plan_.cubin = asText(module.cubin.bytes());
  plan_.symbol = module.kernelSymbol;
  for (const Variable& global : request.globals)
    plan_.variableSymbols.push_back(module.globalSymbols[global.name]);
}

bool SecondOpinion::isUsable(Tools& tools) {
  if (request_)
    compile(tools);
  return !plan_.cubin.empty();
}

std::optional<double> SecondOpinion::divergenceIn(const HeldLaunch& launch, Tools& tools,
                                                  double seconds) {
  return isUsable(tools) ? launch.compare(plan_, seconds) : std::nullopt;
}

} // namespace cureduce::capture
