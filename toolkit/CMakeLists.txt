cureduce_library(toolkit RECURSE PRECOMPILED standard JOINS flags USES support)
