// What is useless is found as in aggressive elimination of dead code. Stores and other effects are
// needed. So are the assignments that reach a needed instruction, and the branches that decide
// whether it runs. A branch that is not needed becomes a jump to its join. The flow graph is that
// before the edit, which only ever errs towards keeping more.

#include "transforms/ptx/draft.h"

#include "frontend/ptx/ptx_source.h"

namespace cureduce::transforms::assembly {
namespace {

/// Asynchronous copies count too: a barrier waits for the bytes of all of them.
bool ordersThreads(const ptx::Line& line) {
  return llvm::is_contained({"bar", "barrier", "membar", "fence", "mbarrier", "cp", "tensormap"},
                            line.opcode()) ||
         (line.opcode() == "wgmma" && !isProduct(line));
}

bool isPlainStore(const ptx::Line& line) {
  return llvm::is_contained({"st", "red", "atom", "stmatrix"}, line.opcode()) &&
         !line.name.starts_with("st.param");
}

bool isPointedInto(const Value& value, const std::string& name) {
  if (const auto* within = std::get_if<Within>(&value.form))
    return llvm::StringRef(within->buffer).split('.').first == name;
  const auto* fields = std::get_if<Fields>(&value.form);
  return fields != nullptr && llvm::any_of(fields->members, [&](const NamedValue& member) {
           return isPointedInto(member.value, name);
         });
}

} // namespace

class Draft::Sweep {
public:
  explicit Sweep(Draft& draft)
      : draft_(draft), function_(draft.function_), flow_(function_.flow),
        needed_(function_.item.body.size()) {
    for (const LineId line : llvm::make_first_range(draft.texts_))
      readText(line);
  }

  /// Which instructions stay. It may turn branches into jumps.
  std::vector<bool> run() {
    std::vector<bool> kept = reachable();
    markNeeded(kept);
    for (const LineId line : function_.instructions)
      if (kept[line] && !needed_[line] &&
          stepAt(line).targets.size() + stepAt(line).fallsThrough > 1)
        jumpToJoin(line);
    kept = reachable();
    LineId next = kept.size() - 1;
    for (const LineId line : llvm::reverse(function_.instructions)) {
      const auto& targets = stepAt(line).targets;
      // The last `ret` is kept for the reader.
      const bool isIdleJump = targets.size() == 1 && line < targets[0] && targets[0] <= next &&
                              line != function_.instructions.back();
      const auto text = draft_.texts_.find(line);
      kept[line] = kept[line] && (text == draft_.texts_.end() || !text->second.empty()) &&
                   (targets.empty() ? needed_[line] : !isIdleJump);
      next = kept[line] ? line : next;
    }
    return kept;
  }

  const ptx::Step& stepAt(LineId line) const {
    const auto own = steps_.find(line);
    return own != steps_.end() ? own->second : flow_.stepAt(line);
  }

private:
  void readText(LineId place) {
    ptx::Step& whole = steps_[place] = {};
    for (const ptx::Line& line : ptx::readLines(draft_.texts_[place])) {
      if (!line.isInstruction())
        continue;
      const ptx::Step step = flow_.stepOf(line, place);
      llvm::append_range(whole.sources, step.sources);
      llvm::append_range(whole.symbols, step.symbols);
      whole.targets = step.targets;
      whole.fallsThrough = step.fallsThrough;
      whole.hasEffect |= step.hasEffect;
    }
  }

  std::vector<bool> reachable() const {
    std::vector<bool> reached(needed_.size());
    for (std::vector<LineId> open{0}; !open.empty();) {
      LineId line = open.back();
      open.pop_back();
      for (bool goesOn = true; goesOn && line < reached.size() && !reached[line]; ++line) {
        reached[line] = true;
        llvm::append_range(open, stepAt(line).targets);
        goesOn = stepAt(line).fallsThrough;
      }
    }
    return reached;
  }

  bool isRoot(LineId line) const {
    const ptx::Step& step = stepAt(line);
    if (draft_.stores_.contains(line) ||
        (!step.targets.empty() && !function_.joins[flow_.blockOf(line)]))
      return true;
    const bool isOptional = isPlainStore(function_[line]) || ordersThreads(function_[line]) ||
                            isProduct(function_[line]);
    return step.hasEffect &&
           (!draft_.onlyStores_ || !isOptional || draft_.onlyStores_->contains(line));
  }

  void markNeeded(const std::vector<bool>& reached) {
    std::vector<LineId> open;
    const auto need = [&](LineId line) {
      if (line != ptx::atEntry && reached[line] && !needed_[line]) {
        needed_[line] = true;
        open.push_back(line);
      }
    };
    for (const LineId line : function_.instructions)
      if (isRoot(line))
        need(line);
    bool needsOrder = false;
    while (!open.empty()) {
      const LineId line = open.back();
      open.pop_back();
      for (const ptx::RegisterId source : stepAt(line).sources)
        llvm::for_each(flow_.assignmentsReaching(line, source), need);
      llvm::for_each(function_.deciders[flow_.blockOf(line)], need);
      const std::vector<LineId> writers = writersOf(line);
      llvm::for_each(writers, need);
      if (!writers.empty() && !std::exchange(needsOrder, true))
        for (const LineId other : function_.instructions)
          if (ordersThreads(function_[other]))
            need(other);
    }
  }

  /// For a line with a new text.
  bool readsMemory(LineId line) const {
    return llvm::StringRef(draft_.texts_.at(line)).contains(function_[line].name);
  }

  /// The stores in this function whose values the line was seen to load.
  std::vector<LineId> writersOf(LineId line) const {
    std::vector<LineId> writers;
    const PtxSubject& subject = draft_.subject_;
    const TracedInstruction* traced =
        draft_.onlyStores_ ? subject.traceOf(function_[line]) : nullptr;
    if (traced == nullptr || (steps_.contains(line) && !readsMemory(line)))
      return writers;
    const std::vector<ptx::Line>& body = function_.item.body;
    const auto offsetOf = [&](const ptx::Line& own) { return subject.rangeOf(own.text).begin; };
    for (const std::uint32_t offset : traced->writers)
      if (const auto found = std::ranges::lower_bound(body, offset, {}, offsetOf);
          found != body.end() && offsetOf(*found) == offset)
        writers.push_back(found - body.begin());
    return writers;
  }

  void jumpToJoin(LineId line) {
    const ptx::Line& join = function_[flow_.blocks()[*function_.joins[flow_.blockOf(line)]].begin];
    draft_.texts_[line] = join.kind == ptx::Statement::Kind::Label
                              ? fmt::format("bra {};", join.name)
                          : &join == &function_.item.body.back() ? "ret;"
                                                                 : "";
    readText(line);
  }

  Draft& draft_;
  const PtxFunction& function_;
  const ptx::Flow& flow_;
  /// Of the lines that have a new text.
  std::map<LineId, ptx::Step> steps_;
  std::vector<bool> needed_;
};

Draft& Draft::replace(LineId line, std::string text) {
  if (texts_.insert_or_assign(line, std::move(text)).second)
    changed_.push_back(line);
  return *this;
}

void Draft::storeAfter(LineId line, const std::string& text) { stores_[line] += "\n  " + text; }

Draft& Draft::fixGuard(LineId line, bool holds) {
  const ptx::Line& own = function_[line];
  return replace(line, holds ? std::string(own.name.begin(), own.text.end()) : "");
}

Draft& Draft::followTrace() {
  for (const LineId line : function_.instructions)
    if (const TracedInstruction* traced = subject_.traceOf(function_[line]);
        traced != nullptr && !function_[line].guard.empty() && !texts_.contains(line) &&
        (traced->ran == 0 || traced->ran == traced->reached))
      fixGuard(line, traced->ran != 0);
  return *this;
}

Draft& Draft::keepOnly(const std::set<LineId>& stores) {
  onlyStores_ = stores;
  return *this;
}

Draft& Draft::keepOnlyWrongWrites() {
  std::set<LineId> stores;
  for (const LineId line : function_.instructions)
    if (subject_.trace.wrongWrites.contains(subject_.rangeOf(function_[line].text).begin))
      stores.insert(line);
  return stores.empty() ? *this : keepOnly(stores);
}

std::string Draft::addParameter(LineId line, std::string_view type, Value value) {
  // Edits that are made together must not take one name, so each line has names of its own.
  const Source& source = subject_.kernelCase.source;
  const std::uint32_t offset = subject_.rangeOf(function_[line].text).begin;
  std::string name = fmt::format("v{}", source.placeOf(offset).line);
  while (edit_.arguments.contains(name) || subject_.kernelCase.arguments.contains(name))
    name += fmt::format("_{}", line);
  parameters_ += fmt::format(",\n  .param {} {}", type, name);
  edit_.arguments[name] = std::move(value);
  return name;
}

std::string Draft::addNumber(LineId line, unsigned bits, std::uint64_t value) {
  return addParameter(line, fmt::format(".b{}", bits), {Integer{value & ptx::lowBits(bits)}});
}

std::string Draft::addBuffer(LineId line, std::string type, std::uint64_t count) {
  return addParameter(line, ".u64 .ptr .global",
                      {Elements{.count = count, .type = std::move(type)}});
}

std::string Draft::passing(LineId line, std::uint64_t value, std::size_t result) {
  const auto& [name, type] =
      function_.flow.registers()[function_.flow.stepAt(line).results[result]];
  if (type.bits == 1)
    return fmt::format("mov.pred {}, {};", name, value & 1);
  // A kernel has room for only some hundreds of parameters.
  constexpr std::size_t mostPassedResults = 4;
  if (&function_ != &subject_.kernel() ||
      function_.flow.stepAt(line).results.size() > mostPassedResults)
    return fmt::format("mov.b{} {}, {:#x};", type.bits, name, value & ptx::lowBits(type.bits));
  return fmt::format("ld.param.b{} {}, [{}];", type.bits, name, addNumber(line, type.bits, value));
}

void Draft::removeUnusedParameters(const std::vector<bool>& kept, const Sweep& sweep) {
  llvm::StringSet<> used;
  for (const LineId line : function_.instructions)
    if (kept[line])
      used.insert_range(sweep.stepAt(line).symbols);
  for (const auto& [text, declaration] : function_.item.parameters) {
    const std::string name = nameOfParameter(declaration.name);
    if (used.contains(declaration.name) ||
        llvm::any_of(llvm::make_second_range(subject_.kernelCase.arguments),
                     [&](const Value& value) { return isPointedInto(value, name); }))
      continue;
    edit_.remove(subject_.rangeOf(text));
    edit_.arguments[name] = std::nullopt;
  }
  // A value that was passed in may have become useless through another.
  std::string wanted;
  for (const llvm::StringRef added : llvm::drop_begin(llvm::split(parameters_, ',')))
    if (const llvm::StringRef name = added.rsplit(' ').second;
        used.contains(name) || added.contains(".ptr"))
      wanted += "," + added.str();
    else
      edit_.arguments.erase(name.str());
  const std::vector<ptx::Parameter>& own = function_.item.parameters;
  if (!wanted.empty())
    edit_.insert(own.empty() ? subject_.rangeOf(function_.item.parameterList).begin + 1
                             : subject_.rangeOf(own.back().text).end,
                 {wanted});
}

std::optional<Edit> Draft::finish() {
  Sweep sweep(*this);
  const std::vector<bool> kept = sweep.run();
  std::vector<Replacement> others = std::exchange(edit_.replacements, {});
  const auto change = [&](LineId line) {
    const Range range = subject_.rangeOf(function_[line].text);
    const auto text = texts_.find(line);
    if (!kept[line])
      edit_.remove(range);
    else if (text != texts_.end() && text->second != function_[line].text)
      edit_.replace(range, {text->second});
  };
  for (const auto& [line, text] : stores_)
    if (kept[line])
      edit_.insert(subject_.rangeOf(function_[line].text).end, {text});
  llvm::for_each(changed_, change);
  std::ranges::sort(changed_);
  for (const LineId line : function_.instructions)
    if (!std::ranges::binary_search(changed_, line))
      change(line);
  llvm::append_range(edit_.replacements, others);
  if (!start_.empty())
    edit_.insert(subject_.rangeOf(function_[1].text).begin, {start_});
  if (&function_ == &subject_.kernel())
    removeUnusedParameters(kept, sweep);
  return edit_ == Edit{} ? std::nullopt : std::optional(std::move(edit_));
}

void Draft::addTo(Edits& edits) {
  if (std::optional<Edit> edit = finish(); edit && (edits.empty() || edits.back() != edit))
    edits.push_back(std::move(*edit));
}

std::string withOperands(const ptx::Line& line, llvm::ArrayRef<std::string> operands) {
  return fmt::format("{}{}{} {};", line.guard, line.guard.empty() ? "" : " ", line.name,
                     fmt::join(operands, ", "));
}

std::string renamed(std::string_view text,
                    llvm::function_ref<std::optional<std::string>(std::string_view)> rename) {
  std::string result;
  const char* copied = text.data();
  for (const std::string_view word : ptx::wordsIn(text))
    if (const std::optional<std::string> other = rename(word)) {
      result.append(copied, word.begin()).append(*other);
      copied = word.data() + word.size();
    }
  return result.append(copied, text.data() + text.size());
}

bool isProduct(const ptx::Line& line) {
  return line.opcode() == "mma" || line.name.starts_with("wgmma.mma_async") ||
         line.name.starts_with("wmma.mma");
}

const ptx::NamedRegister* onlyResultOf(const PtxFunction& function, LineId line) {
  const auto& results = function.flow.stepAt(line).results;
  const ptx::NamedRegister* named =
      results.size() == 1 ? &function.flow.registers()[results[0]] : nullptr;
  return named != nullptr && named->type.bits != 0 ? named : nullptr;
}

std::optional<std::uint64_t> valueAt(const PtxSubject& subject, const PtxFunction& function,
                                     LineId line) {
  const TracedInstruction* traced = subject.traceOf(function[line]);
  const ptx::NamedRegister* result = onlyResultOf(function, line);
  if (traced == nullptr || result == nullptr || traced->results.empty() ||
      !traced->results[0].isNumber)
    return std::nullopt;
  return traced->results[0].bits & ptx::lowBits(result->type.bits);
}

} // namespace cureduce::transforms::assembly
