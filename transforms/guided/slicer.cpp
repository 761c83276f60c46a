#include "transforms/guided/slicer.h"

#include "transforms/guided/observed.h"
#include "transforms/syntax/uses.h"

namespace cureduce::transforms::guided {

using namespace clang;

namespace {

bool canLoseInitializer(const Decl& declaration) {
  const auto* variable = dyn_cast<VarDecl>(&declaration);
  return variable != nullptr && variable->hasInit() && variable->hasLocalStorage() &&
         variable->getInitStyle() == VarDecl::CInit && variable->getType()->isScalarType() &&
         !variable->getType().isConstQualified() && !variable->getType()->getContainedAutoType();
}

/// Their variable must have a value, or the compiler may drop the choice that leads to them.
std::set<std::uint32_t> readsThatNeverRan(const Subject& subject, const Decl& declaration) {
  std::set<std::uint32_t> offsets;
  for (const Expr* use : subject.syntax.usesOf(declaration))
    if (!ran(subject, *use) && isRead(subject.syntax, *use))
      offsets.insert(subject.syntax.rangeOf(*use).begin);
  return offsets;
}

} // namespace

/// One walk along the links.
class Slicer::Search {
public:
  Search(const Slicer& slicer, std::span<const Range> cuts)
      : slicer_(slicer), slice_(slicer.parts_.size()),
        cut_(slicer.subject_.kernelCase.source.text.size() + 1) {
    for (const Range range : cuts)
      cut_.set(range.begin, range.end);
  }

  std::optional<Slice> from(std::span<const Point> goals) && {
    for (const Point goal : goals)
      need(slicer_.instanceAt(goal));
    if (slicer_.subject_.kernelCase.launch.threads() > 1)
      for (const Point barrier : slicer_.subject_.observations.trace.synchronizations)
        need(slicer_.instanceAt(barrier));
    while (!pending_.empty())
      if (!visit(pending_.pop_back_val()))
        return std::nullopt;
    return std::move(slice_);
  }

private:
  void need(Instance instance) {
    if (seen_.insert(instance).second)
      pending_.push_back(instance);
  }

  /// False where it needs what was cut.
  bool visit(Instance instance) {
    const auto [call, part] = instance;
    slice_[part] = Need::All;
    need({call, slicer_.parts_[part].parent});
    for (const Mention& mention : slicer_.mentions_[part])
      if (!cut_[mention.offset])
        need(call, mention);
    for (const std::uint32_t variable : slicer_.untakenWritesOf_[part])
      if (seenVariables_.insert({call, variable}).second)
        for (const PartId write : slicer_.untakenWrites_[variable])
          need({call, write});
    const auto links = slicer_.links_.find(instance);
    return links == slicer_.links_.end() || llvm::all_of(links->second, [&](const Link& link) {
             if (!cut_[link.from])
               need(slicer_.instanceAt(link.to));
             return cut_[link.from] || !cut_[link.to.offset];
           });
  }

  void need(std::uint32_t call, const Mention& mention) {
    if (!mention.needsOnlyName)
      return need({call, mention.part});
    slice_[mention.part] = std::max(slice_[mention.part], Need::Name);
    need({call, slicer_.parts_[mention.part].parent});
  }

  const Slicer& slicer_;
  Slice slice_;
  llvm::BitVector cut_;
  llvm::DenseSet<Instance> seen_;
  llvm::DenseSet<std::pair<std::uint32_t, std::uint32_t>> seenVariables_;
  llvm::SmallVector<Instance> pending_;
};

Slicer::Slicer(const Subject& subject, Paths paths)
    : subject_(subject), parts_(subject.syntax, subject.kernelCase.source.text.size()),
      mentions_(parts_.size()), untakenWritesOf_(parts_.size()) {
  const Trace& trace = subject.observations.trace;
  for (const DataFlow& flow : trace.flows)
    links_[instanceAt(flow.read)].push_back({flow.read.offset, flow.write});
  for (std::uint32_t call = 0; call < trace.calls.size(); ++call) {
    linkJumps(call);
    if (call == 0)
      continue;
    const Point site = trace.calls[call].site;
    links_[instanceAt(site)].push_back({site.offset, {call, 0}});
    links_[{call, functionPart}].push_back({0, site});
  }
  linkMentions();
  if (paths == Paths::Possible)
    linkUntakenPaths();
}

/// A loop, a `switch` or a function keeps its course only with the jumps that it took.
void Slicer::linkJumps(std::uint32_t call) {
  for (const std::uint32_t offset : subject_.observations.trace.calls[call].ran) {
    const Stmt* statement = parts_[parts_.at(offset)].statement;
    if (isa_and_nonnull<ReturnStmt, GotoStmt>(statement))
      links_[{call, functionPart}].push_back({0, {call, offset}});
    else if (isa_and_nonnull<BreakStmt, ContinueStmt>(statement))
      links_[{call, parts_.of(*targetOf(subject_.syntax, *statement))}].push_back(
          {0, {call, offset}});
  }
}

void Slicer::linkMentions() {
  const Syntax& syntax = subject_.syntax;
  const auto link = [&](const Decl& declaration, PartId part) {
    const std::set<std::uint32_t> unread = readsThatNeverRan(subject_, declaration);
    for (const Range mention : syntax.mentionsOf(declaration))
      mentions_[parts_.at(mention.begin)].push_back(
          {mention.begin, part,
           canLoseInitializer(declaration) && !unread.contains(mention.begin)});
  };
  for (const Decl* declaration : syntax.declarations())
    if (const std::optional<Range> name = syntax.rangeOf(SourceRange(declaration->getLocation())))
      if (const PartId part = parts_.at(name->begin); part != functionPart)
        link(*declaration, part);
  for (const LabelStmt* label : syntax.all<LabelStmt>())
    link(*label->getDecl(), parts_.of(*label));
  for (const SwitchCase* label : syntax.all<SwitchCase>())
    if (ran(subject_, *label))
      mentions_[parts_.of(*targetOf(syntax, *label))].push_back({0, parts_.of(*label)});
}

/// What never ran is needed by the loop that it would leave, or the variable that it would set.
void Slicer::linkUntakenPaths() {
  const Syntax& syntax = subject_.syntax;
  const auto untakenPartOf = [&](const Stmt& node) -> std::optional<PartId> {
    const Stmt* statement = statementAround(syntax, node);
    if (statement == nullptr || ran(subject_, *statement))
      return std::nullopt;
    return parts_.of(*statement);
  };
  for (const Stmt* statement : syntax.statements())
    if (isa<BreakStmt, ContinueStmt>(statement))
      if (const std::optional<PartId> jump = untakenPartOf(*statement))
        mentions_[parts_.of(*targetOf(syntax, *statement))].push_back({0, *jump});
  for (const VarDecl* variable : syntax.all<VarDecl>()) {
    std::set<PartId> readers;
    std::vector<PartId> writes;
    for (const Expr* use : syntax.usesOf(*variable)) {
      const Access access = accessOf(syntax, wholeAccess(syntax, *use));
      if (access != Access::Write)
        readers.insert(parts_.at(syntax.rangeOf(*use).begin));
      if (access != Access::Read && !ran(subject_, *use))
        if (const std::optional<PartId> write = untakenPartOf(*use))
          writes.push_back(*write);
    }
    if (writes.empty())
      continue;
    for (const PartId reader : readers)
      untakenWritesOf_[reader].push_back(untakenWrites_.size());
    untakenWrites_.push_back(std::move(writes));
  }
}

std::vector<Point> Slicer::placesOfFailure() const {
  const Trace& trace = subject_.observations.trace;
  if (subject_.observations.wrongElement)
    return {trace.wrongWrites.begin(), trace.wrongWrites.end()};
  std::set<PartId> faulty;
  const auto add = [&](Location location) {
    faulty.insert(parts_.at(subject_.kernelCase.source.offsetOf(location)));
  };
  for (const Finding& finding : subject_.findings) {
    add(finding.location);
    for (const Related& related : finding.related)
      add(related.location);
  }
  faulty.erase(functionPart);
  std::vector<Point> places;
  for (std::uint32_t call = 0; call < trace.calls.size(); ++call)
    for (const std::uint32_t offset : trace.calls[call].ran)
      if (faulty.contains(parts_.at(offset)))
        places.push_back({call, offset});
  return places;
}

std::optional<Slice> Slicer::sliceOfFailure(std::span<const Range> cuts) const {
  const std::vector<Point> goals = placesOfFailure();
  return goals.empty() ? std::nullopt : Search(*this, cuts).from(goals);
}

std::optional<Slice> Slicer::sliceOf(Range expression, std::span<const Range> cuts) const {
  const Range part = parts_[parts_.at(expression.begin)].range;
  std::vector<Range> rest{{part.begin, expression.begin}, {expression.end, part.end}};
  llvm::append_range(rest, cuts);
  return Search(*this, rest).from(std::array{Point{0, expression.begin}});
}

} // namespace cureduce::transforms::guided
