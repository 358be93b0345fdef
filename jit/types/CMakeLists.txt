target_sources(jibe_objects PRIVATE pattern.c type.c type_parse.c)
