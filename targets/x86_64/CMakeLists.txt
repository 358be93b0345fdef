target_sources(jibe_objects PRIVATE levels.c machine.c)
