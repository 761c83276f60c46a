cureduce_library(transforms RECURSE PRECOMPILED clang JOINS repairs rewrite syntax table
                 USES frontend)
