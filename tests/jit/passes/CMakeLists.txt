jibe_add_suite(passes runner.c)
