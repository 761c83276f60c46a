cureduce_library(kernel RECURSE PRECOMPILED standard
                 USES llvm_support Threads::Threads fmt::fmt -ltomlplusplus)
target_compile_definitions(kernel PRIVATE TOML_HEADER_ONLY=0 TOML_SHARED_LIB=1)
