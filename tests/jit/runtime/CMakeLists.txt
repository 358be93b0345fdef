jibe_add_suite(runtime INTERNAL array.c dlpack.c sort.c value.c)
