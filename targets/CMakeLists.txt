target_sources(jibe_objects PRIVATE built_in.c checked.c cpu.c fast.c generic.c x86_64.c
                                    x86_64_levels.c)
