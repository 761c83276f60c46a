# Everything that builds, tests and lints cureduce. scripts/build installs it into build/env.
channels: [conda-forge, nodefaults]
dependencies:
  # What is built against this sysroot runs with glibc 2.28 or later.
  - sysroot_linux-64=2.28
  - clangdev=22.1.0
  - llvmdev=22.1.0
  - lld=22.1.0
  - libgcc-devel_linux-64=14
  - libstdcxx-devel_linux-64=14
  - ccache=4
  - cmake=4
  - ninja=1
  - patchelf=0
  - pip
  - python=3.12

  - cli11=2.3
  - fmt=9.1
  # Later releases have no header-only form of Boost.Process.
  - libboost-headers=1.85
  # Later releases need ICU, which the packages would have to carry.
  - libsqlite=3.50.4
  - lz4-c=1
  - miniz=3
  - nlohmann_json=3.11
  - sqlitecpp=3.3
  - tomlplusplus=3
  - zlib=1
  - zstd=1

  - clang-tools=22.1.0
  - compiler-rt=22.1.0
  - gmock=1.17
  - rapidcheck=2023
