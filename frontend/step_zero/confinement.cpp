#include "frontend/step_zero/confinement.h"

#include "frontend/parse/file_system.h"
#include "frontend/parse/invocation.h"
#include "frontend/step_zero/step_zero.h"
#include "frontend/tokens.h"
#include "kernel/case_file/trust.h"
#include "support/error.h"

#include <llvm/Support/Regex.h>

namespace cureduce {

using namespace frontend;

namespace {

using llvm::StringRef;

/// Without /usr/local/include, which may hold the machine's own secrets.
std::vector<fs::path> headerFolders(const Toolkit& toolkit) {
  std::vector<fs::path> folders;
  std::error_code absent;
  const auto invocation = invocationOf(commandLine(toolkit, {}, Library::Host));
  for (const auto& entry : invocation->getHeaderSearchOpts().UserEntries)
    if (fs::exists(entry.Path) && !fs::equivalent(entry.Path, "/usr/local/include", absent))
      folders.emplace_back(entry.Path);
  return folders;
}

bool isHarmlessDirective(StringRef line, const Toolkit& toolkit) {
  static const llvm::Regex inclusion("^#include <([-A-Za-z0-9_./]+)>$");
  static const llvm::Regex other("^#(define [-+A-Za-z0-9_ ()]+|pragma (unroll|nounroll|pack|nv_abi)"
                                 "([ (][^#\"?\\]*)?)$");
  llvm::SmallVector<StringRef> parts;
  if (!inclusion.match(line, &parts))
    return other.match(line);
  const fs::path headers = toolkit.includeFolder();
  return !parts[1].contains("..") && liesWithin(headers / parts[1].str(), headers);
}

/// A macro can put a `#` into its expansion, which the next compiler would take for a directive.
/// Strings are searched too, since standards differ on where a string ends.
void requireHarmlessText(StringRef text, const Toolkit& toolkit) {
  static const llvm::Regex suspicious(R"(^(#|%:)|\?\?[=/]|\\$|_Pragma|__has_include|__has_embed)");
  std::set<std::size_t> linesWithHash;
  for (const Range token : tokensOf(text))
    if (text[token.begin] == '#' || text.substr(token.begin).starts_with("%:"))
      linesWithHash.insert(text.rfind('\n', token.begin) + 1);
  for (const StringRef line : llvm::split(text, '\n')) {
    const bool mayDirect =
        linesWithHash.contains(line.data() - text.data()) || suspicious.match(line.trim());
    if (mayDirect && !isHarmlessDirective(line.trim(), toolkit))
      fail(ExitStatus::BadInput, "after preprocessing, `{}` could still name a file; {}",
           line.trim().take_front(100).str(), needsTrust);
  }
}

class AssemblyCheck : public clang::DynamicRecursiveASTVisitor {
public:
  AssemblyCheck() { ShouldVisitTemplateInstantiations = true; }

  bool VisitGCCAsmStmt(clang::GCCAsmStmt* statement) override {
    return check(statement->getAsmString());
  }
  bool VisitFileScopeAsmDecl(clang::FileScopeAsmDecl* declaration) override {
    return check(declaration->getAsmString());
  }

private:
  /// Clang is built without exceptions, so this ends the walk in place of throwing.
  static bool check(StringRef text) {
    static const llvm::Regex inclusion("[.#][[:space:]]*(include|incbin)", llvm::Regex::IgnoreCase);
    return !inclusion.match(text);
  }
};

void requireHarmlessAssembly(Frontend& frontend, const Case& flat) {
  if (!StringRef(flat.source.text).contains("asm"))
    return;
  const Unit unit = frontend.parse(flat);
  for (clang::Decl* declaration : unit.ast().getTranslationUnitDecl()->noload_decls())
    if (!AssemblyCheck().TraverseDecl(declaration))
      fail(ExitStatus::BadInput, "an asm statement includes a file; {}", needsTrust);
}

} // namespace

Case confinedStepZero(Frontend& frontend, const fs::path& sourcePath, Case outline,
                      const std::vector<std::string>& ownFolders) {
  std::vector<fs::path> folders = headerFolders(frontend.toolkit());
  llvm::append_range(folders, ownFolders);
  const Confinement confinement(std::move(folders));
  try {
    Case flat = stepZero(frontend, sourcePath, std::move(outline));
    requireHarmlessText(flat.source.text + "\n" + flat.kernel, frontend.toolkit());
    requireHarmlessAssembly(frontend, flat);
    return flat;
  } catch (const Error& error) {
    if (!StringRef(error.what()).contains("file not found"))
      throw;
    fail(error.status(), "{}\nA file outside the case's folder is not looked for; {}",
         StringRef(error.what()).rtrim().str(), needsTrust);
  }
}

} // namespace cureduce
