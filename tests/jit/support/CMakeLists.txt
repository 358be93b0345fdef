jibe_add_suite(support INTERNAL arena.c error.c text.c)
