target_sources(jibe_objects PRIVATE profile.c shipped.c span.c trace.c)
