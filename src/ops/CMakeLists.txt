target_sources(jibe_objects PRIVATE provider.c)
