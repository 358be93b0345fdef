target_sources(jibe_objects PRIVATE abstract.c container.c item_types.c join_point.c lists.c
               packed.c parts.c variants.c)
