target_sources(jibe_objects PRIVATE arena.c decimal.c error.c exception.c fork.c gate.c memory.c name_map.c
                                    own_directory.c text.c text_escape.c text_number.c)
