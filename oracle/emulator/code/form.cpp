#include "oracle/emulator/code/form.h"

#include "oracle/emulator/code/computations.h"
#include "oracle/emulator/code/product_forms.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace cureduce::emulator {
namespace {

/// How many results or operands an instruction may have.
struct Count {
  unsigned least = 0;
  unsigned most = least;

  bool allows(unsigned count) const { return count >= least && count <= most; }
};

constexpr Count any{0, ~0U};

/// An instruction that does more than compute.
struct Row {
  /// The start of its spelling.
  std::string_view stem;
  Opcode opcode;
  /// An address is one operand. The data of a vector or a matrix count once here.
  Count results;
  Count operands;
  /// The modifiers that only it has, for `Form::has`.
  std::string_view words = "";
};

constexpr std::string_view bulkWords =
    "tensor 1d 2d 3d 4d 5d tile mbarrier::complete_tx::bytes bulk_group multicast::cluster";
constexpr std::string_view textureWords = "level grad 1d 2d 3d a1d a2d";
constexpr std::string_view surfaceWords = "1d 2d 3d a1d a2d trap clamp zero";

constexpr Row rows[] = {
    {"ld", Opcode::Load, {1}, {1}},
    {"ldu", Opcode::Load, {1}, {1}},
    {"st.async", Opcode::StoreAsync, {}, {3, 6}, bulkWords},
    {"red.async", Opcode::StoreAsync, {}, {3}, bulkWords},
    {"st", Opcode::Store, {}, {2}},
    {"atom", Opcode::Atomic, {1}, {2}},
    {"red", Opcode::Atomic, {}, {2}},
    {"membar", Opcode::Fence},
    {"fence.proxy.async", Opcode::ProxyFence},
    {"fence.proxy.async::generic", Opcode::ProxyFence},
    {"fence.proxy", Opcode::Nothing, {}, any},
    {"fence.mbarrier_init", Opcode::Fence},
    {"fence", Opcode::Fence},
    {"alloca", Opcode::Allocate, {1}, {1, 2}},
    {"stacksave", Opcode::Nothing, {}, any},
    {"stackrestore", Opcode::Nothing, {}, any},
    {"cp.async.ca", Opcode::CopyAsync, {}, {3, 4}},
    {"cp.async.cg", Opcode::CopyAsync, {}, {3, 4}},
    {"cp.async.commit_group", Opcode::CommitCopies},
    {"cp.async.wait_group", Opcode::AwaitCopies, {}, {1}},
    {"cp.async.wait_all", Opcode::AwaitCopies},
    {"cp.async.mbarrier.arrive", Opcode::ArriveAfterCopies, {}, {1}, "noinc"},
    {"cp.async.bulk.commit_group", Opcode::CommitBulk},
    {"cp.async.bulk.wait_group", Opcode::AwaitBulk, {}, {1}, "read"},
    {"cp.async.bulk.prefetch", Opcode::Nothing, {}, any},
    {"cp.async.bulk", Opcode::CopyBulk, {}, {3, 9}, bulkWords},
    {"cp.reduce.async.bulk", Opcode::CopyBulk, {}, {3, 9}, bulkWords},
    {"mbarrier.init", Opcode::InitBarrier, {}, {2}},
    {"mbarrier.inval", Opcode::InitBarrier, {}, {1}},
    {"mbarrier.arrive", Opcode::ArriveAtBarrier, {1}, {1, 2}, "expect_tx noComplete"},
    {"mbarrier.arrive_drop", Opcode::ArriveAtBarrier, {1}, {1, 2}, "expect_tx noComplete"},
    {"mbarrier.expect_tx", Opcode::ArriveAtBarrier, {}, {2}},
    {"mbarrier.complete_tx", Opcode::ArriveAtBarrier, {}, {2}},
    {"mbarrier.test_wait", Opcode::AwaitPhase, {1}, {2}, "parity"},
    {"mbarrier.try_wait", Opcode::AwaitPhase, {1}, {2, 3}, "parity"},
    {"mbarrier.pending_count", Opcode::CountPending, {1}, {1}},
    {"tensormap.replace.tile",
     Opcode::EditTensorMap,
     {},
     {2, 3},
     "global_address rank box_dim global_dim global_stride element_stride elemtype "
     "interleave_layout swizzle_mode fill_mode b1024"},
    {"tensormap.cp_fenceproxy", Opcode::PublishTensorMap, {}, {3}, "tensormap::generic"},
    {"mapa", Opcode::MapToBlock, {1}, {2}},
    {"getctarank", Opcode::RankOfAddress, {1}, {1}},
    {"barrier.cluster.arrive", Opcode::ArriveAtCluster},
    {"barrier.cluster.wait", Opcode::AwaitCluster},
    {"wgmma.mma_async", Opcode::GroupProduct, {2, 128}, any},
    {"wgmma.fence", Opcode::FenceProducts},
    {"wgmma.commit_group", Opcode::CommitProducts},
    {"wgmma.wait_group", Opcode::AwaitProducts, {}, {1}},
    {"mma.sp", Opcode::SparseProduct, {2, 4}, any},
    {"mma.sp::ordered_metadata", Opcode::SparseProduct, {2, 4}, any},
    {"setmaxnreg", Opcode::Nothing, {}, any},
    {"tex", Opcode::FetchTexture, {4, 5}, {2, 13}, textureWords},
    {"txq", Opcode::QueryTexture, {1}, {1}, "width height depth"},
    {"suq", Opcode::QueryTexture, {1}, {1}, "width height depth"},
    {"suld.b", Opcode::LoadSurface, {1, 4}, {2, 5}, surfaceWords},
    {"sust.b", Opcode::StoreSurface, {}, {3, 9}, surfaceWords},
    {"ldmatrix.sync", Opcode::LoadMatrix, {1}, {1}},
    {"stmatrix.sync", Opcode::StoreMatrix, {}, {2}},
    {"wmma.load", Opcode::LoadFragment, {1}, {1, 2}},
    {"wmma.store", Opcode::StoreFragment, {}, {2, 3}},
    {"bar.warp.sync", Opcode::SyncWarp, {}, {1}},
    {"bar.red", Opcode::Barrier, {1}, {2, 3}},
    {"bar.cta.red", Opcode::Barrier, {1}, {2, 3}},
    {"barrier.red", Opcode::Barrier, {1}, {2, 3}},
    {"barrier.cta.red", Opcode::Barrier, {1}, {2, 3}},
    {"bar", Opcode::Barrier, {}, {1, 2}},
    {"barrier", Opcode::Barrier, {}, {1, 2}},
    {"shfl", Opcode::Shuffle, {1, 2}, {4}},
    {"vote", Opcode::Vote, {1}, {2}},
    {"match", Opcode::Match, {1, 2}, {2}},
    {"redux", Opcode::Reduce, {1}, {2}},
    {"elect.sync", Opcode::Elect, {2}, {1}},
    {"activemask", Opcode::ActiveMask, {1}},
    {"createpolicy", Opcode::CreatePolicy, {1}, any},
    {"bra", Opcode::Jump, {}, {1}},
    {"brx.idx", Opcode::BranchIndexed, {}, {2}},
    {"call", Opcode::Call, {}, any},
    {"ret", Opcode::Return},
    {"exit", Opcode::Exit},
    {"trap", Opcode::Trap},
    {"brkpt", Opcode::Trap},
    {"nanosleep", Opcode::Nothing, {}, any},
    {"griddepcontrol.wait", Opcode::AwaitGrid},
    {"griddepcontrol", Opcode::Nothing},
    {"prefetch", Opcode::Nothing, {}, any},
    {"prefetchu", Opcode::Nothing, {}, any},
    {"applypriority", Opcode::Nothing, {}, any},
    {"pmevent", Opcode::Nothing, {}, any},
    {"cureduce.local", Opcode::DeclareLocal, {1}, {2}},
    {"cureduce.start", Opcode::StartLifetime, {}, {2}},
    {"cureduce.end", Opcode::EndLifetime, {}, {1}},
    {"cureduce.const", Opcode::MakeConst, {}, {1}},
    {"cureduce.mark", Opcode::AddMarks, {1}, {2}},
    {"cureduce.seal", Opcode::Seal},
    {"cureduce.math", Opcode::BoundCall, {1}, {2, 5}},
    {"cureduce.mayhold", Opcode::MayHold, {1}, {1}},
    {"cureduce.set", Opcode::RequireSet, {}, {1}},
    {"cureduce.ask", Opcode::Notify, {1}, any},
    {"cureduce.asm", Opcode::BeginAsm, {}, any},
    {"cureduce.endasm", Opcode::EndAsm},
    {"cureduce", Opcode::Notify, {}, any},
};

/// Hints on caching, and what needs no field of a form.
constexpr std::string_view idleModifiers[] = {"weak",  "ca", "cg", "cs", "lu",   "cv",
                                              "wb",    "wt", "v2", "v4", "v8",   "sync",
                                              "noftz", "x1", "x2", "x4", "m8n8", "row"};

const Row* rowOf(llvm::StringRef spelling) {
  const Row* row = llvm::find_if(rows, [&](const Row& row) {
    return spelling.starts_with(row.stem) &&
           (spelling.size() == row.stem.size() || spelling[row.stem.size()] == '.');
  });
  return row == std::end(rows) ? nullptr : row;
}

std::optional<Space> spaceNamed(llvm::StringRef word) {
  return llvm::StringSwitch<std::optional<Space>>(word)
      .Case("global", Space::Global)
      .Cases({"shared", "shared::cta", "shared::cluster"}, Space::Shared)
      .Cases({"local", "param", "param::entry", "param::func"}, Space::Local)
      .Case("const", Space::Constant)
      .Default(std::nullopt);
}

Variant variantNamed(llvm::StringRef word) {
  return llvm::StringSwitch<Variant>(word)
      .Case("add", Variant::Add)
      .Case("and", Variant::And)
      .Case("or", Variant::Or)
      .Case("xor", Variant::Xor)
      .Case("min", Variant::Min)
      .Case("max", Variant::Max)
      .Case("inc", Variant::Increment)
      .Case("dec", Variant::Decrement)
      .Case("exch", Variant::Exchange)
      .Case("cas", Variant::CompareAndSwap)
      .Case("up", Variant::Up)
      .Case("down", Variant::Down)
      .Case("bfly", Variant::Butterfly)
      .Case("idx", Variant::Index)
      .Case("all", Variant::All)
      .Case("any", Variant::Any)
      .Case("uni", Variant::Uniform)
      .Case("ballot", Variant::Ballot)
      .Case("popc", Variant::Count)
      .Case("arrive", Variant::Arrive)
      .Default(Variant::None);
}

std::optional<Scope> scopeNamed(llvm::StringRef word) {
  return llvm::StringSwitch<std::optional<Scope>>(word)
      .Case("cta", Scope::Block)
      .Case("cluster", Scope::Cluster)
      .Cases({"gpu", "gl"}, Scope::Device)
      .Case("sys", Scope::System)
      .Default(std::nullopt);
}

/// False for a word that is not about the order of memory accesses.
bool applyOrdering(Form& form, llvm::StringRef word) {
  if (word == "volatile") {
    form.strength = Strength::Volatile;
  } else if (word == "relaxed" || word == "acquire" || word == "release" || word == "acq_rel") {
    form.strength = Strength::Atomic;
    form.acquires = word.starts_with("acq");
    form.releases = word == "release" || word == "acq_rel";
    form.statesOrder = true;
  } else if (word == "sc") {
    form.sequential = true;
  } else if (const std::optional<Scope> scope = scopeNamed(word)) {
    form.scope = *scope;
  } else {
    return false;
  }
  return true;
}

/// False for a word that the emulator does not know.
bool applyModifier(Form& form, llvm::StringRef word) {
  if (const std::optional<ptx::ScalarType> type = ptx::scalarTypeNamed(word))
    form.type = *type;
  else if (const std::optional<Space> space = spaceNamed(word))
    form.space = *space;
  else if (const Variant variant = variantNamed(word); variant != Variant::None)
    form.variant = variant;
  else if (word == "nc")
    form.nonCoherent = true;
  else if (word == "aligned")
    form.aligned = true;
  else if (word == "trans" || word == "col")
    form.transposed = true;
  else
    return applyOrdering(form, word) || llvm::is_contained(idleModifiers, std::string_view(word)) ||
           word.starts_with("sync_restrict::") || word.starts_with("L1::") ||
           word.starts_with("L2::");
  return true;
}

/// The shapes of `wmma`, with the types of their factors and of their sums.
struct Tile {
  llvm::StringRef name;
  unsigned m, n, k;
  llvm::StringRef factors;
  llvm::StringRef sums;
};

constexpr Tile tiles[] = {
    {"m16n16k16", 16, 16, 16, "f16 bf16 s8 u8", "f16 f32 s32"},
    {"m32n8k16", 32, 8, 16, "f16 bf16 s8 u8", "f16 f32 s32"},
    {"m8n32k16", 8, 32, 16, "f16 bf16 s8 u8", "f16 f32 s32"},
    {"m16n16k8", 16, 16, 8, "tf32", "f32"},
    {"m8n8k4", 8, 8, 4, "f64", "f64"},
    {"m8n8k32", 8, 8, 32, "", "s32"},
    {"m8n8k128", 8, 8, 128, "", "s32"},
};

/// Takes the words that only `wmma` has out of `words`: the matrix, the shape and the type.
std::optional<Fragment> takeFragment(llvm::SmallVectorImpl<llvm::StringRef>& words) {
  const Tile* tile =
      llvm::find_if(tiles, [&](const Tile& tile) { return llvm::is_contained(words, tile.name); });
  if (tile == std::end(tiles) || words.size() < 3)
    return std::nullopt;
  const Matrix matrix = words[0] == "a"   ? Matrix::A
                        : words[0] == "b" ? Matrix::B
                                          : Matrix::Accumulator;
  const llvm::StringRef type = words.pop_back_val();
  if (!llvm::is_contained(
          llvm::split(matrix == Matrix::Accumulator ? tile->sums : tile->factors, ' '), type))
    return std::nullopt;
  words.erase(words.begin());
  llvm::erase(words, tile->name);
  return Fragment{matrix, tile->m, tile->n, tile->k, *dataTypeNamed(type)};
}

/// Finds the arithmetic of an atomic or a reduction, where it is that of an instruction.
bool findCombination(Form& form, llvm::ArrayRef<llvm::StringRef> words) {
  if (form.variant == Variant::None || form.variant > Variant::CompareAndSwap)
    return false;
  if (form.variant > Variant::Max)
    return true;
  const llvm::StringRef* mnemonic = llvm::find_if(
      words, [&](llvm::StringRef word) { return variantNamed(word) == form.variant; });
  const bool rounds = form.type.floating() && form.variant == Variant::Add;
  const std::optional<Operation> operation =
      findOperation((*mnemonic + (rounds ? ".rn." : ".") + words.back()).str(), 1, 2);
  form.operation = operation.value_or(Operation{});
  return operation.has_value();
}

/// From the words of `cureduce.math`: the type, maybe `fast`, and the function.
bool findFunction(Form& form, llvm::ArrayRef<llvm::StringRef> words) {
  if (words.size() < 2 || (words[0] != "f32" && words[0] != "f64"))
    return false;
  form.operation.modifiers.types[0] = *dataTypeNamed(words[0]);
  form.operation.approximate = words[1] == "fast";
  form.function = mathFunctionNamed(words.back());
  return form.function != nullptr &&
         (!form.operation.approximate || form.function->fast != nullptr);
}

bool applyModifiers(Form& form, const Row& row) {
  llvm::SmallVector<llvm::StringRef, 8> words;
  llvm::StringRef(form.spelling).drop_front(row.stem.size()).split(words, '.', -1, false);
  if (row.opcode == Opcode::BoundCall)
    return findFunction(form, words);
  if (row.opcode == Opcode::GroupProduct || row.opcode == Opcode::SparseProduct)
    return (form.product = plainProductFor(form)) != nullptr;
  llvm::erase_if(words, [&](llvm::StringRef word) {
    return llvm::is_contained(llvm::split(row.words, ' '), word);
  });
  if (row.stem.starts_with("wmma")) {
    form.fragment = takeFragment(words);
    if (!form.fragment)
      return false;
  }
  if (!llvm::all_of(words, [&](llvm::StringRef word) { return applyModifier(form, word); }))
    return false;
  switch (row.opcode) {
  case Opcode::Atomic:
    form.strength = Strength::Atomic;
    // The reference has a `cas` of one byte, which PTX lacks.
    return form.type.bits >= (form.variant == Variant::CompareAndSwap ? 8 : 16) &&
           findCombination(form, words);
  case Opcode::CopyBulk:
  case Opcode::StoreAsync:
    form.strength = form.variant != Variant::None ? Strength::Atomic : Strength::Weak;
    form.acquires = form.releases = false;
    return form.variant == Variant::None || form.has("tensor") || findCombination(form, words);
  case Opcode::FetchTexture:
    return form.nonCoherent = true;
  case Opcode::LoadSurface:
  case Opcode::StoreSurface:
    return form.type.bits >= 8;
  case Opcode::Fence:
    form.sequential |= row.stem == "membar";
    if (!form.statesOrder)
      form.acquires = form.releases = true;
    return true;
  case Opcode::Reduce:
    return findCombination(form, words) && form.operation.compute != nullptr;
  case Opcode::Barrier:
    form.aligned |= !row.stem.starts_with("barrier");
    return form.scope != Scope::Cluster;
  case Opcode::Shuffle:
    return form.variant >= Variant::Up && form.variant <= Variant::Index;
  case Opcode::Vote:
    return form.variant >= Variant::All && form.variant <= Variant::Ballot;
  case Opcode::Match:
    return form.variant == Variant::All || form.variant == Variant::Any;
  case Opcode::Load:
  case Opcode::Store:
    return form.type.bits >= 8;
  case Opcode::LoadMatrix:
  case Opcode::StoreMatrix:
    return form.type.bits == 16;
  default:
    return true;
  }
}

/// How many registers the data of a vector or a matrix take; 1 for any other instruction.
unsigned registersOfData(const Form& form) {
  if (const std::optional<Fragment>& fragment = form.fragment) {
    // The f16 factors of `wmma` take as many whatever their shape.
    const bool repeats = fragment->matrix != Matrix::Accumulator && form.spelling.ends_with(".f16");
    return repeats ? 8 : fragment->registers();
  }
  if (form.opcode < Opcode::Load || form.opcode > Opcode::StoreMatrix)
    return 1;
  for (const llvm::StringRef word : llvm::split(form.spelling, '.'))
    if (llvm::is_contained({"v2", "v4", "v8", "x2", "x4"}, word))
      return word[1] - '0';
  return 1;
}

/// The machine relies on these counts.
bool hasShape(const Form& form, const Row& row, unsigned results, unsigned operands) {
  const unsigned further = registersOfData(form) - 1;
  const bool swaps = form.opcode == Opcode::Atomic && form.variant == Variant::CompareAndSwap;
  const bool givesData = writesThroughAddress(form.opcode) && form.opcode != Opcode::CopyAsync;
  if (swaps && further > 0)
    return false;
  // Too few wrap around, and are then too many.
  return row.results.allows(results - (form.hasResult ? further : 0)) &&
         row.operands.allows(operands - (givesData ? further : 0) - swaps);
}

} // namespace

unsigned bitsOfLetter(char letter) {
  switch (llvm::toLower(letter)) {
  case 'p':
    return 1;
  case 'c':
    return 8;
  case 'h':
    return 16;
  case 'w':
  case 'f':
    return 32;
  default:
    return 64;
  }
}

bool Form::has(std::string_view word) const {
  return llvm::is_contained(llvm::split(spelling, '.'), llvm::StringRef(word));
}

Form formOf(std::string_view spelling, unsigned first, unsigned others) {
  // Each register of 128 bits counts as two of 64.
  if (llvm::StringRef stem = spelling; stem.consume_back(".b128")) {
    if (!stem.starts_with("atom"))
      return formOf((stem + ".v2.b64").str(), first, others);
    Form form = formOf((stem + ".b64").str(), first / 2, others / 2 + 1);
    const bool isKnown = form.opcode == Opcode::Atomic && first == 2 && !form.takesPolicy &&
                         others == (form.variant == Variant::Exchange ? 3 : 5);
    form.opcode = isKnown ? Opcode::WideAtomic : Opcode::Unsupported;
    return form;
  }
  Form form{.spelling = std::string(spelling)};
  const Row* row = rowOf(spelling);
  if (row == nullptr)
    return computationOf(spelling, first, others).value_or(form);
  form.hasResult = row->results.least > 0;
  form.opcode = row->opcode;
  const unsigned results = form.hasResult ? first : 0;
  form.takesPolicy = others > 0 && llvm::StringRef(spelling).contains(".L2::cache_hint");
  const bool anyModifiers = llvm::is_contained(
      {Opcode::Notify, Opcode::Nothing, Opcode::CreatePolicy, Opcode::ProxyFence}, row->opcode);
  if (!(anyModifiers || applyModifiers(form, *row)) ||
      !hasShape(form, *row, results, first + others - results - form.takesPolicy))
    form.opcode = Opcode::Unsupported;
  return form;
}

} // namespace cureduce::emulator
