target_sources(jibe_objects PRIVATE accesses.c masks.c reductions.c vectorise.c)
