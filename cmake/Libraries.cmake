# Compiler settings, and the one way in which a folder becomes a library.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# CMake's default also names the header by its full path, which ccache cannot share.
set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
find_program(CCACHE ccache REQUIRED)
# Each checkout has a copy of the compiler, so its time stamp says nothing.
file(SHA256 ${PROJECT_SOURCE_DIR}/environment.yml compiler)
set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 CCACHE_PCH_EXTSUM=1
    CCACHE_COMPILERCHECK=string:${compiler}
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})

# The emulator's floating point must round after every operation, as written.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
                    -Wno-missing-designated-field-initializers -ffp-contract=off
                    -ffunction-sections -fdata-sections "SHELL:-Xclang -fno-pch-timestamp")
add_link_options(-pthread -fuse-ld=lld -Wl,--gc-sections -Wl,--as-needed)
include_directories(${PROJECT_SOURCE_DIR})

option(CUREDUCE_SANITIZE "Build with ASan, UBSan and the coverage that guides libFuzzer")
if(CUREDUCE_SANITIZE)
  set(SANITIZER_OPTIONS -fsanitize=address,undefined -fno-sanitize-recover=all
                        -fsanitize-coverage=inline-8bit-counters,pc-table -D_GLIBCXX_ASSERTIONS
                        -gline-tables-only -fno-omit-frame-pointer)
endif()

# A precompiled header serves only targets with its own options, so each kind fixes them.
function(cureduce_precompiled kind)
  set(header ${PROJECT_SOURCE_DIR}/cmake/precompiled/${kind}.h)
  add_library(precompiled_${kind} OBJECT ${PROJECT_SOURCE_DIR}/cmake/precompiled/empty.cpp)
  target_compile_options(precompiled_${kind} PUBLIC ${ARGN} ${SANITIZER_OPTIONS})
  target_precompile_headers(precompiled_${kind} PRIVATE <cmake/precompiled/${kind}.h>)
  # A precompiled header holds the paths of its checkout. So ccache does not store it, and hashes
  # this small file in its place.
  set_target_properties(precompiled_${kind} PROPERTIES CXX_COMPILER_LAUNCHER "")
  file(SHA256 ${header} sum)
  file(WRITE ${PROJECT_BINARY_DIR}/CMakeFiles/precompiled_${kind}.dir/cmake_pch.hxx.pch.sum ${sum})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
endfunction()

cureduce_precompiled(standard -O1)
# The linker takes the first copy of a template's instance for the whole program, so unoptimised
# code in the command line would slow the libraries down too.
cureduce_precompiled(command -O1)
cureduce_precompiled(test -O0)
if(CUREDUCE_SANITIZE)
  # Instrumented code takes several times as long to optimise, and its loops do not vectorise.
  cureduce_precompiled(clang -O0)
  cureduce_precompiled(vector -O1 -march=x86-64-v3 -Wno-pass-failed)
else()
  cureduce_precompiled(clang -O1)
  cureduce_precompiled(vector -O2 -march=x86-64-v3)
endif()

# Only these targets are sanitized. The others, such as the injected library, are loaded into
# programs that have no sanitizer's runtime.
function(cureduce_use_precompiled target kind)
  get_target_property(options precompiled_${kind} INTERFACE_COMPILE_OPTIONS)
  target_compile_options(${target} PRIVATE ${options})
  target_link_options(${target} PRIVATE ${SANITIZER_OPTIONS})
  target_precompile_headers(${target} REUSE_FROM precompiled_${kind})
endfunction()

# cureduce_library(NAME [RECURSE] PRECOMPILED standard|clang|vector|command
#                  [JOINS subfolders...] [USES libraries...])
function(cureduce_library name)
  cmake_parse_arguments(ARG "RECURSE" "PRECOMPILED" "JOINS;USES" ${ARGN})
  if(ARG_RECURSE)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  else()
    list(TRANSFORM ARG_JOINS APPEND /*.cpp OUTPUT_VARIABLE joined)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp ${joined})
  endif()
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  cureduce_join_sources(sources ${ARG_JOINS})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_USES})
  cureduce_use_precompiled(${name} ${ARG_PRECOMPILED})
endfunction()
