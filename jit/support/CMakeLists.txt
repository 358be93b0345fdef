target_sources(jibe_objects PRIVATE arena.c error.c memory.c text.c)
