// Reads a case file. The types of its values come from the kernel, so reading takes two steps, with
// the front end between them.
#pragma once

#include "kernel/case/case.h"
#include "kernel/case/signature.h"
#include "support/files.h"

namespace cureduce {

/// The settings that a source has by its name alone, which tells its language.
Compile compileFor(const fs::path& source);

/// Every mistake throws `BadInput`, with file, line and cause.
class CaseFile {
public:
  /// `path` is a case file, or a folder that holds `case.toml`. One that is not `trusted` may name
  /// no file outside its folder.
  explicit CaseFile(const fs::path& path, bool trusted = true);
  ~CaseFile();

  const fs::path& path() const;
  fs::path sourcePath() const;

  /// Whether an argument or a global takes its data from this file, by whatever path.
  bool hasInput(const fs::path& file) const;

  /// Of the .npy file that gives a buffer's answer, or else its content; 1 without such a file.
  std::uint64_t rowsOf(const std::string& buffer) const;

  /// All that needs no types: kernel, launch, compile and oracle, with include folders made
  /// absolute. The source has only its paths, if there are several,
  /// the arguments are empty, and the globals have only their names. For
  /// PTX, the arguments have their shapes, which decide the types of the parameters.
  Case outline() const;

  /// Fills in the arguments, the globals and the oracle's `expected`. Returns notes on what the
  /// user may have forgotten.
  std::vector<std::string> readValues(Case& kernelCase, const Signature& signature) const;

private:
  struct Document;
  std::unique_ptr<Document> document_;
};

} // namespace cureduce
