#include "frontend/step_zero/prune/stand_ins.h"

#include "frontend/kernels.h"
#include "frontend/parse/declarations.h"
#include "frontend/parse/preambles.h"
#include "frontend/step_zero/prune/toolkit_headers.h"

namespace cureduce::frontend {
namespace {

/// Written out, as the header that holds them would cost NVRTC half a second for each candidate.
const std::map<std::string_view, std::string_view> helpers = {
    {"min", "const T& std_min(const T& a, const T& b) { return b < a ? b : a; }"},
    {"max", "const T& std_max(const T& a, const T& b) { return a < b ? b : a; }"},
    {"clamp", "const T& std_clamp(const T& v, const T& lo, const T& hi) { "
              "return v < lo ? lo : hi < v ? hi : v; }"},
    {"swap", "void std_swap(T& a, T& b) { T t = (T&&)a; a = (T&&)b; b = (T&&)t; }"},
};

/// Headers under <cuda/std/>, with the names that they hold. All other names are type traits.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> libraryHeaders[] = {
    {"array", "array to_array begin end size data"},
    {"bit", "bit_cast bit_ceil bit_floor bit_width countl_one countl_zero countr_one countr_zero "
            "has_single_bit popcount rotl rotr"},
    {"complex", "complex real imag conj norm polar arg"},
    {"concepts",
     "convertible_to floating_point integral same_as signed_integral unsigned_integral"},
    {"cstddef", "byte max_align_t nullptr_t to_integer"},
    {"functional", "bit_and bit_or bit_xor divides equal_to greater greater_equal invoke less "
                   "less_equal logical_and logical_or minus modulus multiplies negate plus"},
    {"limits", "numeric_limits"},
    {"numbers", "numbers"},
    {"numeric", "accumulate gcd iota lcm midpoint"},
    {"optional", "nullopt optional"},
    {"span", "span"},
    {"tuple", "apply get ignore make_tuple tie tuple tuple_element tuple_element_t tuple_size "
              "tuple_size_v"},
    {"utility", "as_const declval exchange index_sequence index_sequence_for integer_sequence "
                "make_index_sequence make_integer_sequence make_pair pair"},
};

std::string libraryHeaderFor(llvm::StringRef name) {
  for (const auto& [header, names] : libraryHeaders)
    if (llvm::is_contained(llvm::split(names, ' '), name))
      return "cuda/std/" + header.str();
  return "cuda/std/type_traits";
}

bool isBuiltIntoNvrtc(std::string_view name) {
  return llvm::is_contained({"move", "forward", "initializer_list"}, name);
}

class Replacer {
public:
  Replacer(Program& program, const Survey& survey, std::set<std::string>& headers)
      : program_(program), ast_(survey.ast()), headers_(headers) {}

  /// At `std :: name`, `using std :: name ;` or `using namespace std ;`.
  void replaceQualified(std::size_t space) {
    const std::size_t begin = program_.textAt(space - 1) == "::" ? space - 1 : space;
    if (begin != space && program_.textAt(space - 2) == "cuda") {
      // Clang may have met the name by way of another header, which need not hold for NVRTC.
      if (const std::string header = libraryHeaderFor(program_.textAt(space + 2));
          program_.inclusions.contains(header))
        headers_.insert(header);
      return;
    }
    const std::string_view before = program_.textAt(begin - 1);
    if (before == "using" && program_.textAt(space + 3) == ";")
      program_.erase(begin - 1, space + 4);
    else if (before == "namespace" && program_.textAt(space + 1) == ";")
      program_.erase(begin - 2, space + 2);
    else if (program_.textAt(space + 1) == "::" && !program_.textAt(space + 2).empty() &&
             !isBuiltIntoNvrtc(program_.textAt(space + 2))) {
      program_.erase(begin, space + 2);
      replace(program_.words[space + 2]);
    }
  }

  /// A name of namespace std, without its qualifier.
  void replace(Word& word) {
    const std::string name = word.text;
    const clang::NamedDecl* global = systemsGlobal(name);
    if (const auto helper = helpers.find(name); helper != helpers.end()) {
      word.text = "std_" + name;
      add(word, fmt::format("template <class T> __host__ __device__ constexpr {}", helper->second));
    } else if (isBuiltIntoNvrtc(name)) {
      word.text = "std::" + name;
    } else if (const auto* alias = llvm::dyn_cast_or_null<clang::TypedefNameDecl>(global);
               alias && alias->getUnderlyingType()->isArithmeticType()) {
      declare(*alias, word);
    } else if (global && global->getAsFunction() && name != "norm") {
      word.text = "::" + name;
    } else {
      word.text = "cuda::std::" + name;
      headers_.insert(libraryHeaderFor(name));
    }
  }

  /// Writes out a plain typedef.
  void declare(const clang::TypedefNameDecl& alias, const Word& use) {
    if (!llvm::is_contained({"size_t", "ptrdiff_t", "clock_t"}, alias.getName()))
      typedefs_.emplace_back(&alias, use);
  }

  std::vector<Word> finish() {
    // Under NVRTC, the larger libraries declare the integer types, and differently.
    const bool hasLibraries = !llvm::all_of(headers_, needsOnlyLightLibrary);
    for (const auto& [alias, use] : typedefs_) {
      const llvm::StringRef name = alias->getName();
      const clang::QualType type = alias->getUnderlyingType().getCanonicalType();
      if (hasLibraries && name.ends_with("_t") && name.contains("int"))
        headers_.insert("cuda/std/cstdint");
      else
        add(use, fmt::format("typedef {} {};", type.getAsString(spellingPolicy(ast_)), name.str()));
    }
    // Sorted, so that the order does not depend on where the uses are.
    std::ranges::sort(declarations_, {}, &Word::text);
    return std::move(declarations_);
  }

private:
  const clang::NamedDecl* systemsGlobal(llvm::StringRef name) const {
    for (const clang::NamedDecl* found :
         ast_.getTranslationUnitDecl()->lookup(&ast_.Idents.get(name)))
      if (!isOwn(*llvm::cast<clang::NamedDecl>(found->getCanonicalDecl())))
        return found->getUnderlyingDecl();
    return nullptr;
  }

  void add(const Word& use, std::string text) {
    if (std::ranges::find(declarations_, text, &Word::text) == declarations_.end())
      declarations_.push_back(
          {.text = std::move(text), .gap = Word::Gap::Line, .file = use.file, .line = use.line});
  }

  Program& program_;
  clang::ASTContext& ast_;
  std::set<std::string>& headers_;
  std::vector<std::pair<const clang::TypedefNameDecl*, Word>> typedefs_;
  std::vector<Word> declarations_;
};

} // namespace

std::vector<Word> replaceStandardNames(Program& program, const Survey& survey, const Needs& needs,
                                       const Toolkit& toolkit, std::set<std::string>& headers) {
  Replacer replacer(program, survey, headers);
  for (const Reference& use : needs.libraryUses) {
    const std::size_t index = *survey.wordAt(use.location);
    Word& word = program.words[index];
    if (!use.target->getIdentifier() || use.target->getName() != word.text)
      continue;
    if (use.target->isInStdNamespace() && program.textAt(index - 1) != "::")
      replacer.replace(word);
    else if (const auto* alias = asPlainTypedef(*use.target, toolkit))
      replacer.declare(*alias, word);
  }
  for (std::size_t index = 0; index < program.words.size(); ++index) {
    if (program.textAt(index) == "std")
      replacer.replaceQualified(index);
    else if (program.textAt(index) == "offsetof")
      headers.insert("cuda/std/cstddef");
  }
  return replacer.finish();
}

} // namespace cureduce::frontend
