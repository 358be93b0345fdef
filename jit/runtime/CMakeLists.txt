target_sources(jibe_objects PRIVATE array.c buffer.c dlpack.c kind.c value.c value_print.c)
target_sources(jibe_objects PRIVATE helpers.c helpers_error.c helpers_memory.c helpers_stack.c)
target_sources(jibe_objects PRIVATE blas.c linalg.c matrix_stack.c product.c random.c)
target_sources(jibe_objects PRIVATE pool.c)
