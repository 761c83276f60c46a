cureduce_library(reducer RECURSE PRECOMPILED standard USES oracle reference nvidia transforms db zip_writer)
