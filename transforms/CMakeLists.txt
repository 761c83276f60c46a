cureduce_library(transforms RECURSE PRECOMPILED clang JOINS repairs rewrite syntax
                 USES frontend)
