jibe_add_suite(kernels case_value.c cases.c runner.c)
