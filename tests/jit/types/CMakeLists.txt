jibe_add_suite(type INTERNAL type.c)
