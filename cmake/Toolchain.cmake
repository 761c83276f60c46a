# The compiler and the libraries of environment.yml. That Clang knows its sysroot by itself.

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
set(CUREDUCE_ENV ${root}/build/env)

set(CMAKE_C_COMPILER ${CUREDUCE_ENV}/bin/clang)
set(CMAKE_CXX_COMPILER ${CUREDUCE_ENV}/bin/clang++)
set(CMAKE_MAKE_PROGRAM ${CUREDUCE_ENV}/bin/ninja CACHE FILEPATH "")
set(CMAKE_PREFIX_PATH ${CUREDUCE_ENV})
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Clang also gives each program the way to the environment's libraries.
set(CMAKE_SKIP_RPATH ON)
