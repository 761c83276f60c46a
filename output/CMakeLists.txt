cureduce_library(output PRECOMPILED standard USES support)
