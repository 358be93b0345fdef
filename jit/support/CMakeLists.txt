target_sources(jibe_objects PRIVATE arena.c error.c fork.c memory.c text.c)
