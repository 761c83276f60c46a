#include "reducer/ticket/reduced_ptx.h"

#include "db/database.h"
#include "kernel/values/raw_bytes.h"
#include "reducer/search/search.h"
#include "toolkit/flags/targets.h"

namespace cureduce {
namespace {

/// Each parameter as its bytes and pointers.
class ArgumentWriter {
public:
  explicit ArgumentWriter(const Inputs& inputs) : inputs_(inputs) {}

  Value valueOf(const Region& parameter, const std::string& name) {
    Bytes bytes = parameter.content.bytes();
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
    const auto [owner, isNew] = owners_.try_emplace(pointer.buffer, name);
    if (!isNew)
      return {Within{owner->second, pointer.offset}};
    const Region& buffer = inputs_.buffers[pointer.buffer];
    return {Elements{.count = buffer.size, .raw = buffer.content}};
  }

  const Inputs& inputs_;
  std::map<std::uint32_t, std::string> owners_;
};

Case ptxCaseOf(Workers& workers, const Case& result, const Assessment& assessment) {
  const Module& module = assessment.compilation.module;
  Case outline{.kernel = module.kernelSymbol,
               .launch = result.launch,
               .compile = {Compiler::Ptxas, targetOf(assessment.build.compile).arch}};
  for (const llvm::StringRef flag : assessment.build.compile.flags)
    if (flag.starts_with("-Xptxas") || flag.starts_with("--fmad") || flag.starts_with("--maxrreg"))
      addFlags(outline.compile, {flag.str()});
  const TemporaryFolder folder;
  writeFile(folder.path() / "kernel.ptx", module.ptx);
  Case ptxCase = workers.stepZero(folder.path() / "kernel.ptx", outline);

  const Inputs& inputs = assessment.analysis.inputs;
  ArgumentWriter writer(inputs);
  for (const auto [variable, region] :
       llvm::zip(workers.signatureOf(ptxCase).parameters, inputs.parameters))
    ptxCase.arguments[variable.name] = writer.valueOf(region, variable.name);
  for (const Region& global : inputs.globals)
    if (const auto symbol = module.globalSymbols.find(global.name);
        symbol != module.globalSymbols.end())
      ptxCase.globals[symbol->second] = {Elements{.raw = global.content}};
  return ptxCase;
}

Case searched(const TicketContext& context, const OracleContext& oracle, const Start& start) {
  const Goal goal = shortcutTo(start.goal).value_or(start.goal);
  // The steps of this search are not worth keeping.
  const TemporaryFolder folder;
  Database database(folder.path() / "history.db");
  History history(database);
  VerdictCache cache(history, history.beginRun({}));
  CandidatePool pool(oracle, goal, cache, context.jobs);
  JudgedCase best{start.original, judge(oracle, goal, start.original, {oracle.maxSteps})};
  std::set<TransformId> crashed;
  const Stopwatch clock;
  const auto improved = [&](const JudgedCase& judged, const Lineage&) {
    best = judged;
    return 0U;
  };
  const auto checkTime = [&](const Lineage&) {
    if (clock.seconds() > context.secondsPerSearch)
      fail(ExitStatus::Negative, "time ran out");
  };
  Search(context.workers, pool, start.goal, best, 0, crashed,
         {improved, checkTime, [](const Lineage&, const std::string&) {}})
      .run();
  return best.kernelCase;
}

} // namespace

void addReducedPtx(const TicketContext& context, const Case& result, const Assessment& assessment,
                   Measurements& measurements) try {
  OracleContext oracle = context.oracle;
  oracle.toolkit = assessment.build.toolkit;
  // The ticket's first program has been run already.
  oracle.toolkit.nvcc.clear();
  const Start start = measureOriginal(oracle, ptxCaseOf(context.workers, result, assessment), true);
  const Case reduced = searched(context, oracle, start);
  Reproducer reproducer = makeReproducer(oracle, start.goal, reduced);
  if (reproducer.assessment.verdict != Verdict::Miscompile)
    return;
  const Analysis& analysis = reproducer.assessment.analysis;
  measurements.reducedPtx = reduced.source.text;
  measurements.programOfReducedPtx = reproProgram(reduced, analysis.signature, analysis.inputs,
                                                  reproducer.expectation, "repro_ptx");
} catch (const Error& error) {
  // The ticket stands without it, as where the toolkit has no ptxas.
  if (error.status() == ExitStatus::Interrupted)
    throw;
}

} // namespace cureduce
