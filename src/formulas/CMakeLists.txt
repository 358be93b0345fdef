target_sources(jibe_objects PRIVATE formula.c map.c)
