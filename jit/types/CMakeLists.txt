target_sources(jibe_objects PRIVATE intern.c pattern.c type.c type_parse.c)
