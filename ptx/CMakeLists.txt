cureduce_library(ptx PRECOMPILED vector USES support)
