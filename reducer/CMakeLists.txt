cureduce_library(reducer RECURSE PRECOMPILED standard JOINS cure patch queue/digest queue/slurm
                 USES workers output db -lminiz)

cureduce_embed(rows templates ${CMAKE_CURRENT_SOURCE_DIR}/pages/templates *)
cureduce_write_embedded(reducer templates.inc "${rows}")
