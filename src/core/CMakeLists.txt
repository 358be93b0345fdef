target_sources(jibe_objects PRIVATE counter.c journal.c reclaim.c registration.c thread.c watch.c)
