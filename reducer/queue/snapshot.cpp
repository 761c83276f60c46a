#include "reducer/queue/snapshot.h"

#include "kernel/case_file/trust.h"
#include "reducer/result/stored_case.h"
#include "toolkit/flags.h"

#include <llvm/Support/Regex.h>
#include <nlohmann/json.hpp>

namespace cureduce {
namespace {

constexpr llvm::StringLiteral usersPrefix = "original/";
/// What step zero was given: the source's name, the kernel's, and the flags.
constexpr const char* settingsFile = "step_zero.json";

/// The user's files of a case: those that its lines came from, and all that these may include.
class Sources {
public:
  explicit Sources(const LoadedCase& loaded)
      : user_(*loaded.userSource), toolkit_(loaded.context.toolkit) {
    for (const std::string& flag : user_.outline.compile.flags)
      if (const std::optional<std::string> path = pathIn(flag))
        searchPath_.emplace_back(*path);
    for (const fs::path& path : searchPath_)
      gather(path);
    for (const std::string& file : llvm::concat<const std::string>(loaded.kernelCase.source.files,
                                                                   user_.outline.source.files))
      gather(file);

    root_ = fs::canonical(fs::absolute(loaded.caseFile).parent_path());
    for (const auto& [path, content] : contents_)
      while (!liesWithin(path, root_))
        root_ = root_.parent_path();
  }

  /// Relative for what the snapshot holds, with no `..`; any other path stays as it is.
  std::string nameOf(const fs::path& path) const {
    return fs::exists(path) && isUsers(path) && liesWithin(path, root_) ? fs::relative(path, root_)
                                                                        : path;
  }

  Files files() const {
    Files named;
    for (const auto& [path, content] : contents_)
      named[usersPrefix.str() + nameOf(path)] = content;
    return named;
  }

private:
  bool isUsers(const fs::path& path) const {
    return user_.confinedTo ? liesWithin(path, *user_.confinedTo)
                            : !liesWithin(path, toolkit_.includeFolder());
  }

  /// A header that only a macro names is missed, which costs no more than the ticket's patch.
  void gather(const fs::path& path) {
    static const llvm::Regex inclusion(R"(#[[:space:]]*include[[:space:]]*["<]([^">]+))");
    if (std::error_code error; !fs::is_regular_file(path, error) || !isUsers(path) ||
                               contents_.contains(fs::canonical(path)) ||
                               (user_.confinedTo && objectionToReading(path, *user_.confinedTo)))
      return;
    const std::string& content = contents_[fs::canonical(path)] = readFile(path);
    for (const llvm::StringRef line : llvm::split(content, '\n'))
      if (llvm::SmallVector<llvm::StringRef> parts;
          line.contains("include") && inclusion.match(line, &parts)) {
        gather(fs::canonical(path).parent_path() / parts[1].str());
        for (const fs::path& folder : searchPath_)
          gather(folder / parts[1].str());
      }
  }

  const UserSource& user_;
  const Toolkit& toolkit_;
  std::vector<fs::path> searchPath_;
  std::map<fs::path, std::string> contents_;
  fs::path root_;
};

} // namespace

Files takeSnapshot(Workers& workers, LoadedCase loaded) {
  const Sources sources(loaded);
  const auto nameOf = std::bind_front(&Sources::nameOf, &sources);
  for (std::string& file : loaded.kernelCase.source.files)
    file = nameOf(file);

  const UserSource& user = *loaded.userSource;
  Files snapshot = storedFilesOf(loaded.kernelCase, workers.signatureOf(loaded.kernelCase));
  snapshot.merge(sources.files());
  std::vector<std::string> units;
  std::ranges::transform(user.outline.source.files, std::back_inserter(units), nameOf);
  snapshot[settingsFile] = nlohmann::json{{"source", nameOf(user.path)},
                                          {"sources", units},
                                          {"kernel", user.outline.kernel},
                                          {"flags", withPaths(user.outline.compile.flags, nameOf)}}
                               .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return snapshot;
}

bool isUsersFile(std::string_view name) { return name.starts_with(usersPrefix); }

Files caseFilesIn(Files snapshot) {
  std::erase_if(snapshot, [](const auto& file) {
    return isUsersFile(file.first) || file.first == originsFile || file.first == settingsFile;
  });
  return snapshot;
}

LoadedCase loadSnapshot(Workers& workers, const Files& files, const fs::path& folder,
                        const Choices& choices) {
  Files flat;
  for (const auto& [name, content] : files)
    if (llvm::StringRef rest = name; rest.consume_front(usersPrefix)) {
      const fs::path file = folder / rest.str();
      if (fs::exists(file))
        continue;
      std::error_code reportedOnWriting;
      fs::create_directories(file.parent_path(), reportedOnWriting);
      // Half a file would pass for one that the user has edited.
      const TemporaryFolder draft(folder / ".cureduce");
      writeFile(draft.path() / "file", content);
      fs::rename(draft.path() / "file", file);
    } else {
      flat.emplace(name, content);
    }
  Case kernelCase = restoreCase(workers, flat);
  for (std::string& file : kernelCase.source.files)
    if (files.contains(usersPrefix.str() + file))
      file = folder / file;
  LoadedCase loaded = adoptCase(workers, std::move(kernelCase), folder / "case.toml", choices);

  // A reproducer has no files of the user's.
  if (const auto stored = files.find(settingsFile); stored != files.end()) {
    const auto settings = nlohmann::json::parse(stored->second);
    UserSource& user = loaded.userSource.emplace(
        UserSource{folder / settings.at("source").get<std::string>(), loaded.kernelCase,
                   choices.trusted ? std::nullopt : std::optional(folder)});
    user.outline.source = {};
    for (const std::string& source : settings.value("sources", std::vector<std::string>()))
      user.outline.source.files.push_back(folder / source);
    user.outline.kernel = settings.at("kernel");
    user.outline.compile.flags =
        withPaths(settings.at("flags"), [&](const fs::path& path) { return folder / path; });
  }
  return loaded;
}

} // namespace cureduce
