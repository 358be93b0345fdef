# Each folder uses only those above it.
add_subdirectory(core)      # the lock, per-thread state, freeing without waiting, dependencies
add_subdirectory(registry)  # operators, overloads, targets, scopes, modules, plugins
add_subdirectory(compiling) # driving the compiler and answering its questions
add_subdirectory(calling)   # the order of dispatch, the warm path, typed pointers
add_subdirectory(modes)     # the shipped modes
add_subdirectory(formulas)  # expressions as kernels, and mapping over columns
add_subdirectory(exporting) # libraries that are built ahead of time
