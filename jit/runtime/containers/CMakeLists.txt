target_sources(jibe_objects PRIVATE container.c hash.c table.c)
target_sources(jibe_objects PRIVATE entries.c handle.c items.c lock.c print.c scalars.c
               sharing.c stored_type.c)
