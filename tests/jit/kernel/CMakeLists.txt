jibe_add_suite(kernel_ir INTERNAL builder.c declarations.c liveness.c unit.c)
