#include "frontend/ptx/ptx_source.h"
#include "frontend/tokens.h"
#include "kernel/values/binding.h"
#include "oracle/nvidia/ptxas.h"
#include "oracle/reference/ptx/ptx_reference.h"
#include "toolkit/arch.h"
#include "transforms/ptx/subject.h"
#include "workers/language.h"

namespace cureduce {
namespace {

/// An edit may leave text that is no PTX.
std::vector<ptx::Item> itemsOf(const Case& kernelCase) try {
  return ptx::readListing(kernelCase.source.text);
} catch (const ptx::Unreadable& error) {
  fail(ExitStatus::BadInput, "the source is {}", error.what());
}

class PtxLanguage : public Language {
public:
  explicit PtxLanguage(Toolkit toolkit) : toolkit_(std::move(toolkit)) {}

  Case stepZero(PrepareRequest request) override try {
    return stepZeroOfPtx(request.sourcePath, request.outline);
  } catch (const ptx::Unreadable& error) {
    const Source source = Source::verbatim(readFile(request.sourcePath), request.sourcePath);
    Compile compile = request.outline.compile;
    if (compile.arch.empty())
      compile.arch = archIn(source.text);
    const Compilation compilation = compileWithPtxas({toolkit_, compile, source.text});
    if (compilation.status == Compilation::Status::Rejected)
      fail(ExitStatus::BadInput, "ptxas refuses the source:\n{}",
           withUsersLines(compilation.log, source));
    fail(ExitStatus::BadInput, "{} is {}, which cureduce cannot read", request.sourcePath,
         error.what());
  }

  Signature signatureOf(const Case& kernelCase) override {
    return signatureOfPtx(itemsOf(kernelCase), kernelCase);
  }

  /// A result is tidy, so its names are not its author's.
  std::string normalFormOf(const Case& kernelCase) override {
    std::string tokens;
    for (ptx::Lexer lexer(kernelCase.source.text); !lexer.at(ptx::Token::Kind::End);)
      tokens.append(lexer.take()) += '\n';
    return tokens;
  }

  Analysis analyse(const AnalyseRequest& request) override {
    const Case& kernelCase = request.kernelCase;
    const std::vector<ptx::Item> items = itemsOf(kernelCase);
    Analysis analysis{signatureOfPtx(items, kernelCase)};
    analysis.inputs = bind(kernelCase, analysis.signature);
    requireFittingBlock(kernelAmong(items, kernelCase.kernel), kernelCase.launch);
    if (!request.options)
      return analysis;
    analysis.unsetReads = unsetReadsIn(items);
    analysis.outcome = emulator::Program(moduleOfPtx(items, kernelCase, analysis.signature))
                           .runOnAllCores(analysis.inputs, *request.options);
    return analysis;
  }

  Module plainModuleOf(const Case& kernelCase) override {
    return moduleOfPtx(itemsOf(kernelCase), kernelCase, signatureOf(kernelCase));
  }

  std::vector<Proposal> propose(const ProposalQuery& query) override {
    if (!parsed_ || parsed_->kernelCase != query.kernelCase)
      parsed_ = std::make_unique<ParsedCase>(query.kernelCase);
    auto& [kernelCase, items, signature, functions, tokens, observations, trace] = *parsed_;
    if (query.observed && (!trace || observations.wrongElement != query.wrongElement)) {
      observations = {.wrongElement = query.wrongElement};
      trace = observePtx(items, kernelCase, signature, query.maxSteps, observations);
    }
    const PtxTrace noTrace;
    const transforms::PtxSubject subject{
        {kernelCase, signature, observations}, items, functions, trace ? *trace : noTrace};
    const auto proposalFor = [&](TransformId id, Edit edit) {
      return proposalOf(id, std::move(edit), kernelCase.source, tokens, {});
    };
    std::vector<Proposal> proposals;
    for (const TransformId id : query.transforms) {
      const transforms::Transform& transform = transforms::allTransforms().at(id);
      for (const Edit& edit : transform.propose(subject)) {
        proposals.push_back(proposalFor(id, edit));
        // What a small edit takes along changes from parse to parse.
        if (transform.phase != transforms::Phase::Focus && edit.replacements.size() > 1)
          proposals.back().site = proposalFor(id, {{edit.replacements.front()}}).site;
      }
    }
    return proposals;
  }

  std::vector<Repair> repairsOf(const RepairRequest& /*request*/) override { return {}; }

private:
  struct ParsedCase {
    explicit ParsedCase(Case parsed)
        : kernelCase(std::move(parsed)), items(itemsOf(kernelCase)),
          signature(signatureOfPtx(items, kernelCase)),
          functions(transforms::functionsOf(items, signature.symbol)),
          tokens(tokensOf(kernelCase.source.text)) {}

    Case kernelCase;
    std::vector<ptx::Item> items;
    Signature signature;
    std::deque<transforms::PtxFunction> functions;
    std::vector<Range> tokens;
    Observations observations;
    std::optional<PtxTrace> trace;
  };

  /// Of text that cannot be read as a whole.
  static std::string archIn(std::string_view text) {
    for (ptx::Lexer lexer(text); !lexer.at(ptx::Token::Kind::End); lexer.take())
      if (lexer.accept(".target") && lexer.peek().text.starts_with("sm_"))
        return std::string(lexer.take());
    return defaultArch;
  }

  Toolkit toolkit_;
  std::unique_ptr<ParsedCase> parsed_;
};

} // namespace

std::unique_ptr<Language> ptxLanguage(const Toolkit& toolkit) {
  return std::make_unique<PtxLanguage>(toolkit);
}

} // namespace cureduce
