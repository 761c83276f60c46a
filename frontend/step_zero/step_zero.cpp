#include "frontend/step_zero/step_zero.h"

#include "frontend/kernels.h"
#include "frontend/parse/budget.h"
#include "frontend/parse/declarations.h"
#include "frontend/parse/preambles.h"
#include "frontend/parse/source_flags.h"
#include "frontend/step_zero/flatten/flatten.h"
#include "frontend/step_zero/flatten/respelling.h"
#include "frontend/step_zero/prune/prune.h"
#include "frontend/symbols.h"
#include "support/error.h"

namespace cureduce {

using namespace frontend;

namespace {

Program programOf(const Frontend& frontend, const fs::path& path, const Compile& compile,
                  const std::string& kernel) {
  Program program = flatten(frontend.toolkit(), compile, path, kernelProbe(kernel));
  respellForClang(program);
  return program;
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
  const auto start = std::find_if(std::reverse_iterator(variable), program.words.rend(),
                                  [](const Word& word) { return word.text == "static"; });
  program.words.erase(std::prev(start.base()), program.words.end());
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

Case cutDown(Frontend& frontend, const fs::path& sourcePath, Case outline) {
  const std::string given = std::exchange(outline.kernel, kernelNameOf(outline.kernel));
  Program program = programOf(frontend, sourcePath, outline.compile, outline.kernel);
  const Survey survey(frontend, outline.compile, program,
                      given.empty() ? Survey::HostCode::Read : Survey::HostCode::Skip);
  checkKernelsAreReadable(survey);
  const auto overloads = overloadsNamed(survey, outline.kernel);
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
  if (given.empty() && (kernel.getPrimaryTemplate() || !hostCalls.empty())) {
    // What instantiates it is about to go, and what host functions use is not needed.
    outline.kernel = nameExpression(kernel);
    return cutDown(frontend, sourcePath, std::move(outline));
  }

  const Needs needs = needsOf(program, survey, rootsOf(survey, outline, kernel));
  prune(program, survey, needs, hostCalls, frontend.toolkit());
  outline.kernel = takeProbe(program);
  outline.source = print(program.words, program.files).source;
  dropUnusedFiles(outline.source);
  outline.compile = afterPreprocessing(outline.compile);
  confirm(frontend, outline, survey, needs);
  return outline;
}

} // namespace

Case stepZero(Frontend& frontend, const fs::path& sourcePath, Case outline) {
  runWithinBudget([&] { outline = cutDown(frontend, sourcePath, std::move(outline)); });
  return outline;
}

} // namespace cureduce
