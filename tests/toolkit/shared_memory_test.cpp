#include "kernel/values/binding.h"
#include "support/error.h"

#include <gmock/gmock.h>

namespace cureduce {
namespace {

TEST(SharedMemory, IsLimitedByTheArchitecture) {
  for (const auto& [arch, kib] : std::map<std::string, std::uint32_t>{{"sm_61", 48},
                                                                      {"sm_70", 96},
                                                                      {"sm_75", 64},
                                                                      {"sm_80", 163},
                                                                      {"sm_86", 99},
                                                                      {"sm_89", 99},
                                                                      {"sm_90a", 227},
                                                                      {"sm_100", 227},
                                                                      {"sm_120", 99}}) {
    Case kernelCase{.launch = {.sharedBytes = kib * 1024}, .compile = {.arch = arch}};
    EXPECT_EQ(bind(kernelCase, {}).launch.sharedBytes, kib * 1024);
    ++kernelCase.launch.sharedBytes;
    EXPECT_THAT([&] { bind(kernelCase, {}); },
                testing::ThrowsMessage<Error>(
                    testing::HasSubstr(fmt::format("{}: past the limit of {} KiB", arch, kib))));
  }
}

} // namespace
} // namespace cureduce
