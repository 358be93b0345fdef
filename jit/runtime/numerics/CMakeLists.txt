add_subdirectory(fft)
target_sources(jibe_objects PRIVATE blas.c blas_call.c blas_callers.c libm.c linalg.c matrix_stack.c
               pow_avx512.c product.c random.c random_seeding.c random_ziggurats.c
               small_lu.c sort.c sort_avx512.c)

# With only an attribute on the functions, clang would pass their vectors on the stack.
set_source_files_properties(pow_avx512.c TARGET_DIRECTORY jibe_objects PROPERTIES COMPILE_OPTIONS -mavx512f)

# A fill's loop fits one cache line, and takes two thirds longer when it lies across two.
set_source_files_properties(random.c TARGET_DIRECTORY jibe_objects PROPERTIES COMPILE_OPTIONS -falign-loops=64)

# The twister's loops have odd lengths, which GCC vectorises only at this level.
set_source_files_properties(random_seeding.c TARGET_DIRECTORY jibe_objects PROPERTIES COMPILE_OPTIONS -O3)
