add_subdirectory(x86_64)
target_sources(jibe_objects PRIVATE built_in.c checked.c cpu.c fast.c generic.c)
