jibe_add_suite(memory_temporaries INTERNAL temporaries.c)

# The sweep sees each of Jibe's blocks come and go, and its plugin binds to the suite itself.
jibe_add_suite(memory_failures INTERNAL language.c scenarios.c strings.c sweep.c tables.c
               ../kernels/case_value.c ../kernels/cases.c)
foreach(wrapped memory_allocate memory_zeroed memory_resize memory_copy_string memory_free
                plugin_own_directory)
  target_link_options(test_memory_failures PRIVATE LINKER:--wrap=${wrapped})
endforeach()
set_target_properties(test_memory_failures PROPERTIES ENABLE_EXPORTS ON)
add_library(test_memory_plugin MODULE plugin.c)
target_include_directories(test_memory_plugin PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_dependencies(test_memory_failures test_memory_plugin jibe_runtime)
