cureduce_library(frontend RECURSE PRECOMPILED clang USES kernel clang_libraries)
