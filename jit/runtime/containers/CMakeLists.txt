target_sources(jibe_objects PRIVATE container.c hash.c table.c)
target_sources(jibe_objects PRIVATE entries.c handle.c items.c lock.c sharing.c stored_type.c)
