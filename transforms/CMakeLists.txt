cureduce_library(transforms RECURSE PRECOMPILED clang USES frontend)
