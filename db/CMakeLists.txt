cureduce_library(db RECURSE PRECOMPILED standard USES kernel sqlite)
