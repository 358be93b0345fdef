jibe_add_suite(runtime INTERNAL array.c cgroup.c dlpack.c sort.c value.c)
