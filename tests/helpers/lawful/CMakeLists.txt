cureduce_library(lawful_device PRECOMPILED standard USES reducer)
