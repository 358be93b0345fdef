target_sources(jibe_objects PRIVATE arena_text.c counter.c journal.c reclaim.c registration.c
                                    thread.c watch.c)
