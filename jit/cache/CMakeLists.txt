target_sources(jibe_objects PRIVATE directory.c entry.c key.c settings.c)

# Keys include the build id, so that one build of the compiler never loads another's code.
target_link_options(jibe_objects INTERFACE LINKER:--build-id)
