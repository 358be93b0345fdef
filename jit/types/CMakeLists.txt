target_sources(jibe_objects PRIVATE element.c intern.c names.c pattern.c print.c read.c stored.c type.c)
