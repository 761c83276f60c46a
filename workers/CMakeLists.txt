cureduce_library(workers PRECOMPILED standard USES oracle reference nvidia transforms)
