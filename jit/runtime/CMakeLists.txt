target_sources(jibe_objects PRIVATE array.c buffer.c dlpack.c kind.c state.c value.c value_print.c)
target_sources(jibe_objects PRIVATE helpers.c helpers_error.c helpers_memory.c helpers_stack.c)
target_sources(jibe_objects PRIVATE blas.c blas_call.c blas_turns.c room.c)
target_sources(jibe_objects PRIVATE linalg.c matrix_stack.c product.c random.c small_lu.c)
target_sources(jibe_objects PRIVATE affinity.c blocks.c cancel.c cgroup.c pool.c thread.c thread_count.c)
target_sources(jibe_objects PRIVATE pow_avx512.c sort.c sort_avx512.c)

# With only an attribute on the functions, clang would pass their vectors on the stack.
set_source_files_properties(pow_avx512.c TARGET_DIRECTORY jibe_objects PROPERTIES COMPILE_OPTIONS -mavx512f)

# A fill's loop fits one cache line, and takes two thirds longer when it lies across two.
set_source_files_properties(random.c TARGET_DIRECTORY jibe_objects PROPERTIES COMPILE_OPTIONS -falign-loops=64)
