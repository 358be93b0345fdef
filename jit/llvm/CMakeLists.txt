add_subdirectory(provider)
add_subdirectory(lower)
target_sources(jibe_objects PRIVATE emit.c guard.c link.c machine.c pass_list.c tools.c)
