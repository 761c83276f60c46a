cureduce_library(nvidia RECURSE PRECOMPILED standard USES kernel ptx)
