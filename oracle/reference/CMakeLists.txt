cureduce_library(reference RECURSE PRECOMPILED clang JOINS instrument observers
                 USES frontend emulator)
