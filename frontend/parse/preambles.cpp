#include "frontend/parse/preambles.h"

#include "frontend/parse/diagnostics.h"
#include "frontend/parse/file_system.h"
#include "frontend/parse/shared_preambles.h"
#include "frontend/parse/source_flags.h"
#include "support/error.h"

#include <clang/Frontend/PrecompiledPreamble.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <fmt/ranges.h>

namespace cureduce::frontend {
namespace {

constexpr std::size_t preamblesKept = 6;

/// What follows `#include` on a line.
std::optional<llvm::StringRef> includedBy(llvm::StringRef line) {
  line = line.ltrim();
  if (!line.consume_front("#"))
    return std::nullopt;
  line = line.ltrim();
  return line.consume_front("include") ? std::optional(line.trim()) : std::nullopt;
}

/// Without this, each parse reads every device function of the preamble back, to look for
/// diagnostics that system headers never get.
class SkipDeferredDiagnostics : public clang::PreambleCallbacks {
public:
  void BeforeExecute(clang::CompilerInstance& compiler) override { compiler_ = &compiler; }
  void HandleTopLevelDecl(clang::DeclGroupRef) override {
    compiler_->getSema().DeclsToCheckForDeferredDiags.clear();
  }

private:
  clang::CompilerInstance* compiler_ = nullptr;
};

std::string precompile(const clang::CompilerInvocation& settings, const std::string& includes) {
  const auto invocation = std::make_unique<clang::CompilerInvocation>(settings);
  const auto buffer = llvm::MemoryBuffer::getMemBuffer(includes, mainFileName);
  auto files = sourceFileSystem();
  Diagnostics diagnostics;
  SkipDeferredDiagnostics callbacks;
  auto precompiled = clang::PrecompiledPreamble::Build(
      *invocation, buffer.get(), clang::PreambleBounds(includes.size(), true),
      clang::CompilerInstance::createDiagnostics(*files, invocation->getDiagnosticOpts(),
                                                 &diagnostics, false),
      files, std::make_shared<clang::PCHContainerOperations>(), true, "", callbacks);
  if (!diagnostics.errors().empty())
    failToCompile(diagnostics.errors(), Source::verbatim(includes));
  if (!precompiled)
    fail(ExitStatus::Internal, "cannot precompile the headers: {}",
         precompiled.getError().message());
  // Clang gives up the bytes only as a file of the file system for a parse.
  precompiled->AddImplicitPreamble(*invocation, files, buffer.get());
  return (*files->getBufferForFile(invocation->getPreprocessorOpts().ImplicitPCHInclude))
      ->getBuffer()
      .str();
}

Preamble build(const std::vector<std::string>& command, const std::string& includes) {
  const auto invocation = invocationOf(command);
  return {invocation, sharedPreamble(fmt::format("{}{}", command, includes),
                                     [&] { return precompile(*invocation, includes); })};
}

struct LeadingIncludes {
  /// In one spelling, however they were laid out, and with the `#define`s that configure them.
  std::string lines;
  /// The offset of the line after them.
  std::uint32_t end = 0;
};

LeadingIncludes leadingIncludes(std::string_view text) {
  LeadingIncludes found;
  std::string definitions;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != text.npos;
       start = end + 1) {
    const llvm::StringRef line = llvm::StringRef(text).slice(start, end).trim();
    const auto header = includedBy(line);
    if (header && header->starts_with("<") && header->ends_with(">")) {
      found.lines += fmt::format("{}#include {}\n", std::exchange(definitions, ""), header->str());
      found.end = end + 1;
    } else if (line.starts_with("#define ") && line.find_first_of("\\/") == line.npos) {
      definitions += line.str() + "\n";
    } else if (!line.empty()) {
      break;
    }
  }
  return found;
}

} // namespace

Input Preambles::inputOf(const std::vector<std::string>& command, std::string_view text) {
  const LeadingIncludes includes = leadingIncludes(text);
  return {get(command, includes.lines), text, includes.end};
}

std::shared_ptr<const Preamble> Preambles::get(const std::vector<std::string>& command,
                                               const std::string& includes) {
  const auto known = std::ranges::find_if(recent_, [&](const Entry& entry) {
    return entry.includes == includes && entry.command == command;
  });
  if (known != recent_.end())
    recent_.splice(recent_.begin(), recent_, known);
  else
    recent_.push_front({command, includes, std::make_shared<Preamble>(build(command, includes))});
  if (recent_.size() > preamblesKept)
    recent_.pop_back();
  return recent_.front().preamble;
}

bool needsOnlyLightLibrary(llvm::StringRef header) {
  return llvm::is_contained({"cuda_bf16.h", "cuda_device_runtime_api.h", "cuda_fp16.h",
                             "cuda_fp8.h", "cuda_runtime.h", "math_constants.h", "mma.h"},
                            header);
}

Library libraryFor(std::string_view text, const Compile& compile) {
  for (const char* name : {"tex1D", "tex2D", "tex3D", "texCubemap", "TexObj", "surf1D", "surf2D",
                           "surf3D", "surfCubemap"})
    if (text.find(name) != text.npos)
      return Library::HostAndTextures;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (const auto header = includedBy(line); header && !needsOnlyLightLibrary(header->trim("<>")))
      return Library::Host;
  const bool includesMore = llvm::is_contained(sourceFlags(compile.flags), "-include");
  return includesMore ? Library::Host : Library::Light;
}

} // namespace cureduce::frontend
