target_sources(jibe_objects PRIVATE intern.c names.c pattern.c print.c read.c type.c)
