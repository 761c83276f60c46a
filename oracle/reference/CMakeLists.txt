cureduce_library(reference RECURSE PRECOMPILED clang USES frontend emulator)
