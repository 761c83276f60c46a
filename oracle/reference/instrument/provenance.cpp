#include "oracle/reference/instrument/provenance.h"

#include "oracle/reference/inlining.h"
#include "oracle/reference/instrument/labels.h"
#include "oracle/reference/instrument/source_walk.h"
#include "oracle/reference/markers.h"

namespace cureduce::checks {
namespace {

using Keeper = ProvenanceKeeper;

/// Also moves the libraries' scalars to registers, where they are cheaper to follow.
std::vector<llvm::Value*> prepareSources(llvm::Module& module, bool inMemory) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration())
      promoteScalars(function);
  std::vector<llvm::Value*> sources;
  llvm::append_range(sources, labelsIn(module));
  if (inMemory)
    for (llvm::Function& function : module)
      for (llvm::LoadInst* load : allOf<llvm::LoadInst>(function))
        if (!pointersIn(*load->getType()).empty())
          sources.push_back(load);
  return sources;
}

llvm::Value* leafOf(llvm::IRBuilderBase& builder, llvm::Value* value, const Leaf& leaf) {
  return leaf.empty() ? value : builder.CreateExtractValue(value, leaf);
}

llvm::Value* addressOf(llvm::IRBuilderBase& builder, llvm::Instruction& access, const Leaf& leaf) {
  llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
  if (leaf.empty())
    return pointer;
  llvm::SmallVector<llvm::Value*> indices{builder.getInt32(0)};
  for (const unsigned index : leaf)
    indices.push_back(builder.getInt32(index));
  return builder.CreateGEP(llvm::getLoadStoreType(&access), pointer, indices);
}

/// The parts of an argument or a result that have a provenance.
std::vector<Leaf> leavesOf(const llvm::Type& type) {
  return type.isIntegerTy() ? std::vector{Leaf{}} : pointersIn(type);
}

/// A result goes as argument 0. Slots need only differ within one call or return.
llvm::Value* slotOf(llvm::IRBuilderBase& builder, unsigned argument, const llvm::Type& type,
                    const Leaf& leaf) {
  const std::vector<Leaf> leaves = leavesOf(type);
  return builder.getInt64(std::uint64_t{argument} << 32 |
                          (llvm::find(leaves, leaf) - leaves.begin()));
}

/// A `!tbaa.struct` has an offset, a size and a type for each member.
bool mayCopyPointers(const llvm::MemTransferInst& copy) {
  const llvm::MDNode* members = copy.getMetadata(llvm::LLVMContext::MD_tbaa_struct);
  if (members == nullptr)
    return true;
  for (unsigned index = 1; index < members->getNumOperands(); index += 3)
    if (llvm::mdconst::extract<llvm::ConstantInt>(members->getOperand(index))->getZExtValue() >=
        sizeof(std::uint64_t))
      return true;
  return false;
}

llvm::CallInst* emitOnChannel(llvm::IRBuilderBase& builder, const std::string& name,
                              std::vector<llvm::Value*> operands, llvm::Type* result) {
  for (llvm::Value*& operand : operands)
    if (operand->getType()->isPointerTy())
      operand = builder.CreateAddrSpaceCast(operand, builder.getPtrTy());
  return emitMarker(builder, {.name = name, .operands = std::move(operands), .result = result});
}

} // namespace

ProvenanceTracker::ProvenanceTracker(llvm::Module& module, Rules rules)
    : module_(module), rules_(std::move(rules)),
      carriers_(module, prepareSources(module, rules_.startsInMemory), rules_.throughIntegers) {}

void ProvenanceTracker::tell(llvm::IRBuilderBase& builder, std::string_view event,
                             std::vector<llvm::Value*> operands) const {
  emitOnChannel(builder, fmt::format("{}.{}", rules_.channel, event), std::move(operands), nullptr);
}

llvm::Value* ProvenanceTracker::ask(llvm::IRBuilderBase& builder, std::string_view event,
                                    std::vector<llvm::Value*> operands) const {
  return emitOnChannel(builder, fmt::format("ask.{}.{}", rules_.channel, event),
                       std::move(operands), builder.getInt64Ty());
}

llvm::Value* ProvenanceTracker::of(llvm::Value& value, const Leaf& leaf) {
  llvm::IRBuilder<> builder(value.getContext());
  if (!mayCarry(value) || llvm::isa<llvm::Function>(value))
    return builder.getInt64(0);
  if (const auto known = known_.find({&value, leaf}); known != known_.end())
    return known->second;
  llvm::Value* provenance = nullptr;
  if (auto* parameter = llvm::dyn_cast<llvm::Argument>(&value)) {
    builder.SetInsertPoint(&entryOf(*parameter->getParent()));
    provenance = ask(builder, Keeper::take,
                     {slotOf(builder, parameter->getArgNo(), *value.getType(), leaf)});
  } else {
    provenance = ofInstruction(llvm::cast<llvm::Instruction>(value), leaf);
  }
  return known_[{&value, leaf}] = provenance;
}

llvm::Value* ProvenanceTracker::ofInstruction(llvm::Instruction& step, const Leaf& leaf) {
  if (auto* join = llvm::dyn_cast<llvm::PHINode>(&step))
    return ofJoin(*join, leaf);
  llvm::IRBuilder<> builder(step.getNextNode());
  builder.SetCurrentDebugLocation(step.getDebugLoc());
  if (isLabel(step))
    return rules_.ofLabel(builder, llvm::cast<llvm::CallInst>(step));
  if (llvm::isa<llvm::LoadInst>(step))
    return ask(builder, Keeper::load,
               {addressOf(builder, step, leaf), leafOf(builder, &step, leaf)});
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&step);
      call != nullptr && !carriers_.calleesOf(*call).empty())
    return ask(builder, Keeper::take, {slotOf(builder, 0, *step.getType(), leaf)});
  if (auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(&step)) {
    llvm::Value* provenance = of(*element->getPointerOperand());
    return rules_.ofStep ? rules_.ofStep(builder, *element, provenance) : provenance;
  }
  if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(&step))
    return builder.CreateSelect(choice->getCondition(), of(*choice->getTrueValue(), leaf),
                                of(*choice->getFalseValue(), leaf));
  if (auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&step)) {
    Leaf whole(part->getIndices());
    whole.append(leaf);
    llvm::Value& aggregate = *part->getAggregateOperand();
    return llvm::is_contained(pointersIn(*aggregate.getType()), whole) ? of(aggregate, whole)
                                                                       : builder.getInt64(0);
  }
  if (auto* whole = llvm::dyn_cast<llvm::InsertValueInst>(&step)) {
    const llvm::ArrayRef<unsigned> place = whole->getIndices();
    return llvm::ArrayRef(leaf).take_front(place.size()) == place
               ? of(*whole->getInsertedValueOperand(), Leaf(llvm::drop_begin(leaf, place.size())))
               : of(*whole->getAggregateOperand(), leaf);
  }
  return ofOperands(builder, step);
}

llvm::Value* ProvenanceTracker::ofJoin(llvm::PHINode& join, const Leaf& leaf) {
  llvm::IRBuilder<> builder(&join);
  llvm::PHINode* provenance = builder.CreatePHI(builder.getInt64Ty(), join.getNumIncomingValues());
  known_[{&join, leaf}] = provenance;
  for (const llvm::Use& incoming : join.incoming_values())
    provenance->addIncoming(of(*incoming, leaf), join.getIncomingBlock(incoming));
  return provenance;
}

/// That of the first operand which has one.
llvm::Value* ProvenanceTracker::ofOperands(llvm::IRBuilderBase& builder, llvm::Instruction& step) {
  llvm::Value* none = builder.getInt64(0);
  llvm::Value* provenance =
      llvm::isa<llvm::IntToPtrInst>(step) ? builder.getInt64(lostProvenance) : none;
  for (llvm::Value* operand : llvm::reverse(step.operand_values())) {
    llvm::Value* own = of(*operand);
    if (own != none)
      provenance = provenance == none
                       ? own
                       : builder.CreateSelect(builder.CreateIsNull(own), provenance, own);
  }
  if (step.getOpcode() != llvm::Instruction::Sub || !mayCarry(*step.getOperand(1)))
    return provenance;
  // The distance between two addresses is a plain number.
  return builder.CreateSelect(builder.CreateIsNull(of(*step.getOperand(1))), provenance, none);
}

bool ProvenanceTracker::copiesPointers(const llvm::Argument& parameter) const {
  return (carriers_.areInMemory() || rules_.startsInMemory) && parameter.hasByValAttr() &&
         !parameter.getParent()->hasKernelCallingConv() &&
         !pointersIn(*parameter.getParamByValType()).empty();
}

void ProvenanceTracker::passArguments(llvm::CallInst& call) {
  const auto callees = carriers_.calleesOf(call);
  llvm::IRBuilder<> builder(&call);
  for (llvm::Use& argument : call.args()) {
    const unsigned number = argument.getOperandNo();
    const auto anyParameter = [&](auto holds) {
      return llvm::any_of(callees, [&](const llvm::Function* callee) {
        return number < callee->arg_size() && holds(*callee->getArg(number));
      });
    };
    const llvm::Type& type = *argument->getType();
    if (anyParameter([&](const llvm::Argument& parameter) { return copiesPointers(parameter); }))
      tell(builder, Keeper::pass, {slotOf(builder, number, type, {}), argument});
    else if (anyParameter([&](const llvm::Argument& parameter) { return mayCarry(parameter); }))
      for (const Leaf& leaf : leavesOf(type))
        tell(builder, Keeper::pass, {slotOf(builder, number, type, leaf), of(*argument, leaf)});
  }
}

void ProvenanceTracker::keepInMemory(llvm::Instruction& step) {
  llvm::IRBuilder<> builder(&step);
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&step)) {
    llvm::Value* value = store->getValueOperand();
    for (const Leaf& leaf : pointersIn(*value->getType()))
      tell(builder, Keeper::store,
           {addressOf(builder, step, leaf), leafOf(builder, value, leaf), of(*value, leaf)});
  } else if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&step)) {
    if (mayCopyPointers(*copy))
      tell(builder, Keeper::copy, {copy->getRawDest(), copy->getRawSource(), copy->getLength()});
  }
}

void ProvenanceTracker::finish() && {
  for (llvm::Function& function : module_) {
    for (llvm::Instruction* step : allOf<llvm::Instruction>(function)) {
      if (carriers_.areInMemory() || rules_.startsInMemory)
        keepInMemory(*step);
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(step))
        passArguments(*call);
      if (llvm::isa<llvm::ReturnInst>(step) && mayCarry(function)) {
        llvm::IRBuilder<> builder(step);
        llvm::Value& result = *step->getOperand(0);
        for (const Leaf& leaf : leavesOf(*result.getType()))
          tell(builder, Keeper::pass,
               {slotOf(builder, 0, *result.getType(), leaf), of(result, leaf)});
      }
    }
    for (llvm::Argument& parameter : function.args())
      if (!function.isDeclaration() && copiesPointers(parameter)) {
        llvm::IRBuilder<> builder(&entryOf(function));
        llvm::Value* slot = slotOf(builder, parameter.getArgNo(), *parameter.getType(), {});
        tell(builder, Keeper::copy,
             {&parameter, ask(builder, Keeper::take, {slot}),
              builder.getInt64(parameter.getPassPointeeByValueCopySize(module_.getDataLayout()))});
      }
  }
  removeLabels(module_);
}

} // namespace cureduce::checks
