#include "frontend/step_zero/step_zero.h"

#include "frontend/kernels.h"
#include "frontend/parse/budget.h"
#include "frontend/parse/declarations.h"
#include "frontend/parse/preambles.h"
#include "frontend/parse/signatures.h"
#include "frontend/parse/source_flags.h"
#include "frontend/step_zero/closures.h"
#include "frontend/step_zero/flatten/flatten.h"
#include "frontend/step_zero/flatten/respelling.h"
#include "frontend/step_zero/prune/prune.h"
#include "frontend/step_zero/units.h"
#include "frontend/symbols.h"
#include "frontend/tokens.h"
#include "support/error.h"
#include "toolkit/flags.h"

namespace cureduce {

using namespace frontend;

namespace {

/// What step zero has learnt by trying.
struct Approach {
  /// The name of a kernel that takes lambdas.
  std::optional<std::string> withLambdas;
  /// Whether the standard library's names stay as they are, which only nvcc can compile.
  bool keepsLibrary = false;
};

std::vector<Word>::iterator probeStartIn(Program& program) {
  const auto variable = std::ranges::find(program.words, probeVariable, &Word::text);
  if (variable == program.words.end())
    return variable;
  return std::prev(
      std::find_if(std::reverse_iterator(variable), program.words.rend(), [](const Word& word) {
        return word.text == "static";
      }).base());
}

Program programOf(Frontend& frontend, const fs::path& path, const Case& outline,
                  const std::string& kernel) {
  const auto flattened = [&](const fs::path& source, const std::string& ending) {
    Program program = flatten(frontend.toolkit(), outline.compile, source, ending);
    respellForClang(program);
    return program;
  };
  Program program = flattened(path, kernelProbe(kernel));
  const auto probe = probeStartIn(program);
  const std::vector<Word> ending(probe, program.words.end());
  program.words.erase(probe, program.words.end());
  for (const std::string& other : otherSourcesOf(outline))
    addUnit(program, flattened(other, ""), frontend, outline.compile);
  llvm::append_range(program.words, ending);
  return program;
}

/// Gives the program its closures, and then a probe for the kernel with them.
void convertLambdas(Program& program, Frontend& frontend, Case& outline, const std::string& name) {
  const Survey survey(frontend, outline.compile, program, Survey::HostCode::Read);
  const clang::FunctionDecl* kernel = instanceWithLambda(survey, name);
  if (kernel == nullptr)
    failToFindKernel(survey.ast(), name);
  outline.kernel = addClosures(program, survey, *kernel);
  llvm::append_range(program.words, wordsOf(kernelProbe(outline.kernel), {.line = 1}));
}

/// Where Clang could not make out the kernels, its errors say more than that one is missing.
void checkKernelsAreReadable(const Survey& survey) {
  const auto kernels = kernelsIn(survey.ast());
  std::vector<Diagnostics::Error> errors = survey.errors();
  std::erase_if(errors, [&](const Diagnostics::Error& error) {
    return error.offset >= survey.source().text.rfind(probeVariable);
  });
  if (!errors.empty() && llvm::all_of(kernels, std::mem_fn(&clang::Decl::isInvalidDecl)))
    failToCompile(errors, survey.source());
}

std::vector<const clang::NamedDecl*> rootsOf(const Survey& survey, const Case& outline,
                                             const clang::FunctionDecl& kernel) {
  std::vector<const clang::NamedDecl*> roots = {&kernel};
  if (const clang::VarDecl* probe = probeIn(survey.ast()))
    roots.push_back(probe);
  for (const clang::VarDecl* global : globalsIn(survey.ast()))
    if (outline.globals.contains(nameExpression(*global)) ||
        outline.globals.contains(global->getNameAsString()))
      roots.push_back(global);
  return roots;
}

/// Removes the probe from the end of the program, and returns the name in it. By then that name has
/// had its macros expanded and its standard names replaced, as the source has.
std::string takeProbe(Program& program) {
  const auto variable = std::ranges::find(program.words, probeVariable, &Word::text);
  if (variable == program.words.end())
    return "";
  const std::string name = print({variable + 2, program.words.end() - 1}, {}).source.text;
  program.words.erase(probeStartIn(program), program.words.end());
  return llvm::StringRef(name).trim().str();
}

/// Only the files that lines still come from, the source itself first.
void dropUnusedFiles(Source& source) {
  std::vector<std::string> used = {source.files.front()};
  for (Origin& origin : source.origins) {
    const std::string& file = source.files[origin.file];
    origin.file = std::ranges::find(used, file) - used.begin();
    if (origin.file == used.size())
      used.push_back(file);
  }
  source.files = std::move(used);
}

/// An error makes Clang lose track of what a statement names, and the result then fails for want of
/// declarations. So errors in the needed words, as first seen, are the ones to report.
void confirm(Frontend& frontend, const Case& result, const Survey& survey, const Needs& needs) {
  try {
    frontend.parse(result);
  } catch (const Error&) {
    std::vector<Diagnostics::Error> errors = survey.errors();
    std::erase_if(errors, [&](const Diagnostics::Error& error) {
      return !error.offset || !needs.words[survey.wordAt(*error.offset)];
    });
    if (!errors.empty())
      failToCompile(errors, survey.source());
    throw;
  }
}

/// The kernels of this name that share it with another function.
std::vector<const clang::FunctionDecl*> overloadsNamed(const Survey& survey, llvm::StringRef name) {
  std::vector<const clang::FunctionDecl*> kernels = kernelsIn(survey.ast());
  std::erase_if(kernels, [&](const clang::FunctionDecl* kernel) {
    const std::string own = nameExpression(*kernel);
    return own != name.split('<').first || unambiguousName(*kernel) == own;
  });
  return kernels;
}

bool hasNamesakeInLibrary(const clang::FunctionDecl& kernel) {
  const clang::SourceManager& sources = kernel.getASTContext().getSourceManager();
  return llvm::any_of(kernel.getDeclContext()->getRedeclContext()->lookup(kernel.getDeclName()),
                      [&](const clang::NamedDecl* other) {
                        return sources.isInSystemHeader(other->getLocation());
                      });
}

/// A kernel that takes a lambda is named so.
bool namesBareTemplate(const Survey& survey, const std::string& name) {
  const clang::VarDecl* probe = probeIn(survey.ast());
  return (probe == nullptr || probe->isInvalidDecl()) &&
         llvm::any_of(kernelsIn(survey.ast()), [&](const clang::FunctionDecl* kernel) {
           return kernel->getDescribedFunctionTemplate() && name == nameExpression(*kernel) &&
                  unambiguousName(*kernel) == name;
         });
}

Case cutDown(Frontend& frontend, const fs::path& sourcePath, Case outline, Approach approach = {}) {
  const Case original = outline;
  const std::string given = std::exchange(outline.kernel, kernelNameOf(outline.kernel));
  if (outline.kernel.find("'lambda") != std::string::npos)
    approach.withLambdas = outline.kernel;
  Program program =
      programOf(frontend, sourcePath, outline, approach.withLambdas ? "" : outline.kernel);
  if (approach.withLambdas)
    convertLambdas(program, frontend, outline, *approach.withLambdas);
  const Survey survey(frontend, outline.compile, program,
                      outline.kernel.empty() ? Survey::HostCode::Read : Survey::HostCode::Skip);
  if (!approach.withLambdas && (given.empty() ? instanceWithLambda(survey, "") != nullptr
                                              : namesBareTemplate(survey, given)))
    return cutDown(frontend, sourcePath, original, {.withLambdas = given});
  checkKernelsAreReadable(survey);
  const auto overloads = overloadsNamed(survey, approach.withLambdas ? "" : outline.kernel);
  if (overloads.size() == 1 && !overloads.front()->getDescribedFunctionTemplate()) {
    // A host function of the same name is about to go, but the toolkit's `norm` or `max` stays.
    const std::string name = std::exchange(outline.kernel, unambiguousName(*overloads.front()));
    Case result = cutDown(frontend, sourcePath, std::move(outline));
    if (!hasNamesakeInLibrary(*overloads.front()))
      result.kernel = name;
    return result;
  }
  if (given != outline.kernel && !overloads.empty()) {
    outline.kernel = exactKernelNameOf(given);
    return cutDown(frontend, sourcePath, std::move(outline));
  }
  const clang::FunctionDecl& kernel = findKernel(survey.ast(), outline.kernel);
  const std::vector<HostCall> hostCalls = hostCallsOf(kernel, outline.compile);
  if (outline.kernel.empty() && (kernel.getPrimaryTemplate() || !hostCalls.empty())) {
    // What instantiates it is about to go, and what host functions use is not needed.
    outline.kernel = nameExpression(kernel);
    return cutDown(frontend, sourcePath, std::move(outline));
  }

  const Needs needs = needsOf(program, survey, rootsOf(survey, outline, kernel));
  const bool keptLibrary =
      prune(program, survey, needs, hostCalls, frontend.toolkit(), approach.keepsLibrary);
  outline.kernel = takeProbe(program);
  outline.source = print(program.words, program.files).source;
  dropUnusedFiles(outline.source);
  outline.compile = afterPreprocessing(outline.compile);
  std::erase(outline.compile.flags, linkTimeFlag);
  try {
    confirm(frontend, outline, survey, needs);
  } catch (const Error& error) {
    // Stand-ins only serve to let NVRTC compile the result, which is quicker.
    if (keptLibrary || error.status() != ExitStatus::BadInput ||
        !hasHostLibrary(frontend.toolkit()) || needs.libraryUses.empty())
      throw;
    approach.keepsLibrary = true;
    return cutDown(frontend, sourcePath, original, approach);
  }
  return outline;
}

} // namespace

Signature signatureDespiteErrors(Frontend& frontend, const fs::path& sourcePath,
                                 const Case& outline) {
  Signature signature;
  runWithinBudget([&] {
    const std::string name = kernelNameOf(outline.kernel);
    const Survey survey(frontend, outline.compile, programOf(frontend, sourcePath, outline, name),
                        Survey::HostCode::Skip);
    const clang::FunctionDecl& kernel = findKernel(survey.ast(), name);
    if (kernel.isInvalidDecl())
      failToCompile(survey.errors(), survey.source());
    signature = signatureOf(kernel, name);
  });
  return signature;
}

Case stepZero(Frontend& frontend, const fs::path& sourcePath, Case outline) {
  runWithinBudget([&] { outline = cutDown(frontend, sourcePath, std::move(outline)); });
  return outline;
}

} // namespace cureduce
