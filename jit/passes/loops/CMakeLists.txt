target_sources(jibe_objects PRIVATE forward.c rotate.c tasks.c version.c)
