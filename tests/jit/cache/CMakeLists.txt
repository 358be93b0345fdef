jibe_add_suite(cache INTERNAL cache.c)

# The suite stands in for a full disk, and for a kill at the worst moment.
target_link_options(test_cache PRIVATE LINKER:--wrap=write)
add_dependencies(test_cache jibe_cli)
