cureduce_library(cli PRECOMPILED standard USES reducer)
