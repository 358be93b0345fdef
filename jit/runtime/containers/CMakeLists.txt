target_sources(jibe_objects PRIVATE container.c hash.c table.c)
