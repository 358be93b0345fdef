target_sources(jibe_objects PRIVATE clean_up.c closures.c index_checks.c long_blocks.c outliner.c
               schedule.c)
