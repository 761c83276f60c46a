# One libFuzzer program for each parser. Any build replays data/NAME as a test; only the sanitize
# preset gives the coverage that fuzzing needs.

# cureduce_fuzzer(NAME [SOURCES more...] USES libraries...)
function(cureduce_fuzzer name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(fuzz_${name} ${name}.cpp ${ARG_SOURCES})
  target_link_libraries(fuzz_${name} PRIVATE ${ARG_USES})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  cureduce_use_precompiled(fuzz_${name} test)
  file(GLOB inputs CONFIGURE_DEPENDS data/${name}/*)
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -malloc_limit_mb=512 ${inputs})
endfunction()

cureduce_fuzzer(ptx SOURCES text_mutator.cpp USES emulator)
cureduce_fuzzer(listing SOURCES text_mutator.cpp USES kernel ptx)
cureduce_fuzzer(npy USES kernel)
cureduce_fuzzer(values SOURCES text_mutator.cpp USES case_folder)
cureduce_fuzzer(messages USES kernel)
