// Stands in for a file system whose locks are missing, or hold on one host only.
#pragma once

#include <fcntl.h>
#include <functional>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <thread>

namespace cureduce {

/// For `work` and all that it starts, each call that takes a lock fails with `error`. With 0 each
/// succeeds and keeps nobody out.
inline void withoutLocks(unsigned error, const std::function<void()>& work) {
  const auto load = [](unsigned offset) {
    return sock_filter BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset);
  };
  const auto skip = [](unsigned value, std::uint8_t ifEqual, std::uint8_t otherwise = 0) {
    return sock_filter BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, ifEqual, otherwise);
  };
  const auto answer = [](unsigned action) { return sock_filter BPF_STMT(BPF_RET | BPF_K, action); };
  std::array filter{load(offsetof(seccomp_data, nr)),
                    skip(SYS_flock, 8),
                    skip(SYS_fcntl, 0, 6),
                    load(offsetof(seccomp_data, args[1])),
                    skip(F_SETLK, 5),
                    skip(F_SETLKW, 4),
                    skip(F_OFD_SETLK, 3),
                    skip(F_OFD_SETLKW, 2),
                    skip(F_GETLK, error == 0 ? 0 : 1),
                    answer(SECCOMP_RET_ALLOW),
                    answer(SECCOMP_RET_ERRNO | error)};
  // A filter stays with its thread for good.
  std::jthread([&] {
    const sock_fprog program{filter.size(), filter.data()};
    ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
    work();
  }).join();
}

} // namespace cureduce
