#include "kernel/case_file/case_file.h"

#include "kernel/case/inputs.h"
#include "kernel/case_file/case_template.h"
#include "kernel/case_file/data_file.h"
#include "kernel/case_file/settings_reader.h"
#include "kernel/case_file/value_reader.h"
#include "support/spelling.h"

#include <fmt/ranges.h>
#include <fstream>
#include <llvm/ADT/STLExtras.h>

namespace cureduce {
namespace {

/// A table that is left out is an empty one.
std::span<const Entry> membersOf(const Entry* table) {
  return table != nullptr ? std::span(table->members()) : std::span<const Entry>();
}

void readArguments(const Entry& root, const Signature& signature, ValueReader& reader,
                   Case& kernelCase) {
  const Entry* table = root.find("args");
  const std::vector<std::string> names = namesOf(signature.parameters);
  for (const Entry& entry : membersOf(table)) {
    const std::optional<std::size_t> position = positionOf(entry.key, signature.parameters);
    if (!position)
      entry.reject("{} has no such parameter{}", signature.kernel, suggestionFor(entry.key, names));
    const Variable& parameter = signature.parameters[*position];
    if (!kernelCase.arguments.emplace(parameter.name, reader.read(entry, parameter)).second)
      entry.reject("the parameter {} already has a value", parameter.name);
  }
  std::vector<std::string> missing;
  for (const Variable& parameter : signature.parameters)
    if (!kernelCase.arguments.contains(parameter.name))
      missing.push_back(
          fmt::format("{} ({})", parameter.name, signature.types[parameter.type].spelling));
  if (!missing.empty())
    (table != nullptr ? *table : root)
        .reject("{} needs a value in [args] for {}", signature.kernel, fmt::join(missing, ", "));
}

/// By its qualified name, or by the end of it where only one global ends so.
const Variable& globalFor(const Entry& entry, const Signature& signature) {
  std::vector<const Variable*> matches;
  for (const Variable& global : signature.globals) {
    if (global.name == entry.key)
      return global;
    if (global.name.ends_with("::" + entry.key))
      matches.push_back(&global);
  }
  if (matches.size() > 1)
    entry.reject("this could be \"{}\" or \"{}\"", matches[0]->name, matches[1]->name);
  if (matches.empty())
    entry.reject("there is no __constant__ or __device__ variable of this name{}",
                 suggestionFor(entry.key, namesOf(signature.globals)));
  return *matches.front();
}

void readGlobals(const Entry& root, const Signature& signature, ValueReader& reader,
                 Case& kernelCase) {
  for (const Entry& entry : membersOf(root.find("globals"))) {
    const Variable& global = globalFor(entry, signature);
    if (!kernelCase.globals.emplace(global.name, reader.read(entry, global)).second)
      entry.reject("the global {} already has a value", global.name);
  }
}

ValueReader readVariables(const Entry& root, const Signature& signature, ValueReader::Reads reads,
                          Case& kernelCase) {
  ValueReader reader(signature, reads);
  kernelCase.arguments.clear();
  kernelCase.globals.clear();
  readArguments(root, signature, reader, kernelCase);
  readGlobals(root, signature, reader, kernelCase);
  return reader;
}

/// TOML reads the key `params.rows` as a table in a table.
void readExpected(const Entry& table, const std::string& prefix, ValueReader& reader,
                  Oracle& oracle) {
  for (const Entry& entry : table.members()) {
    const std::string name = prefix + entry.key;
    if (entry.as<Entry::Table>() != nullptr && !entry.members().empty() &&
        !reader.hasBuffer(name)) {
      readExpected(entry, name + ".", reader, oracle);
    } else {
      const std::string buffer = reader.bufferNamed(entry, name);
      oracle.expected[buffer] = reader.readContent(entry, buffer);
    }
  }
}

void readOutputs(const Entry& table, const Signature& signature, ValueReader& reader,
                 Oracle& oracle) {
  if (const Entry* outputs = table.find("outputs")) {
    oracle.outputs.clear();
    for (const Entry& output : outputs->items())
      if (const std::string name = output.text();
          name == printedName || llvm::is_contained(namesOf(signature.outputVariables), name))
        oracle.outputs.push_back(name);
      else
        oracle.outputs.push_back(reader.bufferNamed(output, name));
  }
  if (const Entry* expected = table.find("expected"))
    readExpected(*expected, "", reader, oracle);
}

bool takesDataFrom(const Entry& entry, const fs::path& file) {
  const auto within = [&](const Entry& part) { return takesDataFrom(part, file); };
  if (entry.as<Entry::Table>() != nullptr)
    return llvm::any_of(entry.members(), within);
  if (entry.as<Entry::List>() != nullptr)
    return llvm::any_of(entry.items(), within);
  std::error_code absent;
  return entry.key == "file" && entry.as<std::string>() != nullptr &&
         fs::equivalent(entry.path(), file, absent);
}

std::span<const Entry> sourcesIn(const Entry& root) {
  const Entry& source = root.require("source");
  if (source.as<Entry::List>() == nullptr)
    return {&source, 1};
  if (source.items().empty())
    source.reject("the list is empty");
  return source.items();
}

bool isProgram(const fs::path& path) {
  std::string start(4, ' ');
  if (fs::is_regular_file(path))
    std::ifstream(path).read(start.data(), std::ssize(start));
  return path.extension() == ".py" || path.extension() == ".sh" || start == "\177ELF";
}

/// A source or a program is easily named in place of its case file.
fs::path caseFileAt(const fs::path& path) {
  if (fs::is_directory(path))
    return path / "case.toml";
  if (llvm::is_contained({".cuh", ".h", ".hpp", ".cpp", ".cc", ".ptx"}, path.extension().string()))
    fail(ExitStatus::BadInput, "{} is a source; `cureduce init` writes a case file for it",
         path.string());
  if (isProgram(path))
    fail(ExitStatus::BadInput,
         "{} is no case file; a program's command goes after --, as in `cureduce check -- python3 "
         "script.py`",
         path.string());
  return path;
}

} // namespace

Compile compileFor(const fs::path& source) {
  const bool isPtx = llvm::StringRef(source.extension().native()).equals_insensitive(".ptx");
  return {.compiler = isPtx ? Compiler::Ptxas : Compiler::Auto};
}

struct CaseFile::Document {
  Entry root;
  Case outline;
};

CaseFile::CaseFile(const fs::path& path, bool trusted)
    : document_(std::make_unique<Document>(readToml(caseFileAt(path), trusted))) {
  const Entry& root = document_->root;
  checkKeys(root);
  Case& outline = document_->outline;
  const std::span<const Entry> sources = sourcesIn(root);
  for (const Entry& source : sources) {
    if (!fs::is_regular_file(source.path()))
      source.reject("there is no file {}", source.path().string());
    if (sources.size() > 1 && compileFor(source.path()).isPtx())
      source.reject("a source in PTX must be the only one");
    if (sources.size() > 1)
      outline.source.files.push_back(source.path());
  }
  if (const Entry* kernel = root.find("kernel"))
    outline.kernel = kernel->text();
  outline.launch = readLaunch(root.require("launch"));
  outline.compile = compileFor(sourcePath());
  if (const Entry* compile = root.find("compile"))
    readCompile(*compile, outline.compile);
  if (const Entry* oracle = root.find("oracle"))
    outline.oracle = readOracle(*oracle, outline.compile);
  if (outline.compile.isPtx())
    for (const Entry& argument : membersOf(root.find("args")))
      outline.arguments[argument.key] = shapeOf(argument);
  for (const Entry& global : membersOf(root.find("globals")))
    outline.globals[global.key] = outline.compile.isPtx() ? shapeOf(global) : Value{};
}

CaseFile::~CaseFile() = default;

const fs::path& CaseFile::path() const { return *document_->root.file; }

fs::path CaseFile::sourcePath() const { return sourcesIn(document_->root).front().path(); }

bool CaseFile::hasInput(const fs::path& file) const {
  return llvm::any_of(std::array{"args", "globals"}, [&](const char* key) {
    const Entry* table = document_->root.find(key);
    return table != nullptr && takesDataFrom(*table, file);
  });
}

std::uint64_t CaseFile::rowsOf(const std::string& buffer) const {
  for (const std::string& way :
       {"oracle.expected." + buffer + ".file", "args." + buffer + ".file"}) {
    const Entry* entry = &document_->root;
    for (const llvm::StringRef key : llvm::split(way, '.'))
      if (entry != nullptr && entry->as<Entry::Table>() != nullptr)
        entry = entry->find(key);
    if (entry != nullptr && entry->as<std::string>() != nullptr &&
        entry->path().extension() == ".npy")
      if (const std::uint64_t rows = readDataFile(entry->path()).rows; rows > 1)
        return rows;
  }
  return 1;
}

Case CaseFile::outline() const { return document_->outline; }

std::vector<std::string> CaseFile::readValues(Case& kernelCase, const Signature& signature) const {
  const Entry& root = document_->root;
  readVariables(root, signature, ValueReader::Reads::Sizes, kernelCase);
  ValueReader reader = readVariables(root, signature, ValueReader::Reads::All, kernelCase);
  reader.checkPointers();
  for (const Entry& buffer : membersOf(root.require("launch").find("earlier_writes")))
    kernelCase.earlierWrites[reader.bufferNamed(buffer, buffer.key)] = readByteRanges(buffer);
  if (const Entry* oracle = root.find("oracle"))
    readOutputs(*oracle, signature, reader, kernelCase.oracle);

  std::vector<std::string> notes;
  if (!reader.leftOut().empty())
    notes.push_back(fmt::format("the case gives no value for {}, and so takes 0",
                                fmt::join(reader.leftOut(), ", ")));
  if (hasStandInLaunch(readFile(path()), kernelCase.launch, signature))
    notes.emplace_back("the launch is still the stand-in that `init` wrote; if it is the real one, "
                       "remove the first line of the case file");
  return notes;
}

} // namespace cureduce
