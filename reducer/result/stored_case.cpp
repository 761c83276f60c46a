#include "reducer/result/stored_case.h"

#include "kernel/case_file/case_file.h"

#include <nlohmann/json.hpp>

namespace cureduce {

Files storedFilesOf(const Case& kernelCase, const Signature& signature) {
  nlohmann::ordered_json origins = nlohmann::ordered_json::array();
  for (const auto& [offset, file, line] : kernelCase.source.origins)
    origins.push_back({offset, file, line});
  Files files = filesOf(kernelCase, signature);
  nlohmann::ordered_json stored{{"files", kernelCase.source.files}, {"origins", origins}};
  for (const auto& [line, place] : kernelCase.source.compiledFrom)
    stored["compiled_from"].push_back({line, place.file, place.line});
  files[originsFile] = stored.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  return files;
}

Source storedSourceOf(const Files& files) {
  const auto stored = nlohmann::json::parse(files.at(originsFile));
  Source source{sourceIn(files), stored.at("files")};
  for (const auto& origin : stored.at("origins"))
    source.origins.push_back({origin.at(0), origin.at(1), origin.at(2)});
  for (const auto& place : stored.value("compiled_from", nlohmann::json::array()))
    source.compiledFrom[place.at(0)] = {place.at(1), place.at(2)};
  return source;
}

Case restoreCase(Workers& workers, const Files& files) {
  const TemporaryFolder folder;
  for (const auto& [name, content] : files)
    writeFile(folder.path() / fs::path(name).filename(), content);
  const CaseFile file(folder.path());
  Case restored = file.outline();
  restored.source = storedSourceOf(files);
  file.readValues(restored, workers.signatureOf(restored));
  return restored;
}

} // namespace cureduce
