#include "reducer/ticket/zip.h"

#include "support/error.h"

#include <llvm/ADT/ScopeExit.h>
#include <miniz/miniz.h>

namespace cureduce {

std::string zipOf(const Files& files) {
  mz_zip_archive writer{};
  const llvm::scope_exit end([&] { mz_zip_writer_end(&writer); });
  const auto check = [&](mz_bool succeeded) {
    if (succeeded == MZ_FALSE)
      fail(ExitStatus::Internal, "cannot write a zip: {}",
           mz_zip_get_error_string(mz_zip_get_last_error(&writer)));
  };
  check(mz_zip_writer_init_heap(&writer, 0, 0));
  // The same files give the same zip. This is a day of 1980, the first year that a zip can have.
  std::time_t time = 315'705'600;
  for (const auto& [name, content] : files)
    check(mz_zip_writer_add_mem_ex_v2(&writer, name.c_str(), content.data(), content.size(),
                                      nullptr, 0, MZ_DEFAULT_LEVEL, 0, 0, &time, nullptr, 0,
                                      nullptr, 0));
  void* bytes = nullptr;
  std::size_t size = 0;
  check(mz_zip_writer_finalize_heap_archive(&writer, &bytes, &size));
  const std::unique_ptr<void, decltype(&mz_free)> owner(bytes, mz_free);
  return {static_cast<const char*>(bytes), size};
}

} // namespace cureduce
