add_subdirectory(emulator)
add_subdirectory(reference)
add_subdirectory(nvidia)
cureduce_library(oracle PRECOMPILED standard JOINS evidence goals trial USES emulator frontend nvidia)
