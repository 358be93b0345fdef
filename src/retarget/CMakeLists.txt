target_sources(jibe_objects PRIVATE retarget.c scope.c)
