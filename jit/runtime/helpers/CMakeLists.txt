target_sources(jibe_objects PRIVATE error.c memory.c room.c stack.c)
