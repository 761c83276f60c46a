cureduce_library(kernel RECURSE PRECOMPILED standard JOINS case values edit
                 USES toolkit -ltomlplusplus)
target_compile_definitions(kernel PRIVATE TOML_HEADER_ONLY=0 TOML_SHARED_LIB=1)
