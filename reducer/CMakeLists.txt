cureduce_library(reducer RECURSE PRECOMPILED standard JOINS queue/digest queue/slurm
                 USES workers output db zip_writer)
