cureduce_library(reference RECURSE PRECOMPILED clang JOINS instrument observers ptx
                 USES frontend emulator)
