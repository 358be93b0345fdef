add_library(jibe_cli_formats STATIC literal.c npy_element.c npy_read.c npy_write.c number.c)
target_link_libraries(jibe_cli_formats PUBLIC jibe m)

add_executable(jibe_cli bench.c build.c cache.c list.c main.c output.c print_result.c run.c
               session.c show.c)
target_link_libraries(jibe_cli PRIVATE jibe_cli_formats)
target_compile_definitions(jibe_cli PRIVATE JIBE_CLI_VERSION="${PROJECT_VERSION}")
set_target_properties(jibe_cli PROPERTIES OUTPUT_NAME jibe
                                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(jibe_cli jibe_target_custom_cpu)
