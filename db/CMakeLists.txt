cureduce_library(db RECURSE PRECOMPILED standard JOINS queue USES kernel sqlite)
