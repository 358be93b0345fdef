jibe_add_suite(kernels case_value.c runner.c)
