# One test program for each source folder: tests/oracle/emulator becomes test_oracle_emulator.

find_package(GTest REQUIRED)

# cureduce_test(FOLDER [RECURSE] [SHARDS count] USES libraries...)
# A long program runs in shards, so that no core waits for it at the end.
function(cureduce_test folder)
  cmake_parse_arguments(ARG "RECURSE" "SHARDS" "USES" ${ARGN})
  if(ARG_RECURSE)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  else()
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  endif()
  if(NOT sources)
    return()
  endif()
  cureduce_join_sources(sources)
  string(REPLACE "/" "_" name test_${folder})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARG_USES} -lgmock -lgtest -lgtest_main -lrapidcheck)
  cureduce_use_precompiled(${name} test)
  if(NOT ARG_SHARDS)
    set(ARG_SHARDS 1)
  endif()
  foreach(shard RANGE 1 ${ARG_SHARDS})
    # Tests run from the project's root, where they find examples/ and their own data.
    add_test(NAME ${name}.${shard} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
             COMMAND ${name} --gtest_output=json:${PROJECT_BINARY_DIR}/results/${name}.${shard}.json)
    math(EXPR index "${shard} - 1")
    set_tests_properties(${name}.${shard} PROPERTIES COST ${ARG_SHARDS} ENVIRONMENT
                         "GTEST_TOTAL_SHARDS=${ARG_SHARDS};GTEST_SHARD_INDEX=${index}")
  endforeach()
endfunction()

# For the tests that start the program itself.
add_library(stand_in_nvrtc MODULE support/stand_in_nvrtc.cpp)
set_target_properties(stand_in_nvrtc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(test_support STATIC support/playground.cpp)
target_link_libraries(test_support PUBLIC kernel)
cureduce_use_precompiled(test_support test)
add_dependencies(test_support cureduce stand_in_nvrtc)

# It has the real driver's name, by which the injected library finds it.
add_library(stand_in_cuda SHARED support/stand_in_cuda/driver.cpp)
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
add_executable(stand_in_program support/stand_in_cuda/program.cpp)
target_link_libraries(stand_in_program PRIVATE stand_in_cuda)
add_library(stand_in_gpu SHARED support/stand_in_gpu.cpp)
set_target_properties(stand_in_gpu PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/gpu)
add_dependencies(test_support stand_in_program stand_in_gpu)

add_subdirectory(support/lawful)

cureduce_test(architecture USES kernel)
add_subdirectory(fuzz)
cureduce_test(kernel RECURSE USES kernel)
cureduce_test(frontend RECURSE USES frontend)
cureduce_test(oracle USES oracle)
cureduce_test(oracle/emulator USES emulator)
cureduce_test(oracle/emulator/instructions USES emulator nvidia)
cureduce_test(oracle/reference USES reference)
cureduce_test(oracle/reference/observe USES reference)
cureduce_test(oracle/nvidia USES nvidia)
cureduce_test(transforms RECURSE USES transforms reference)
cureduce_test(db USES db)
cureduce_test(reducer RECURSE USES reducer test_support)
cureduce_test(campaigns USES lawful_device test_support)
cureduce_test(capture USES capture test_support)
cureduce_test(cli SHARDS 8 USES test_support)
cureduce_test(package USES test_support)
add_dependencies(test_package printed_files)
cureduce_test(docs USES cli test_support)
