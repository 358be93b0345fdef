jibe_add_suite(cli_formats literal.c npy.c)
target_link_libraries(test_cli_formats PRIVATE jibe_cli_formats)

add_library(cli_plugin MODULE plugin.c)
target_link_libraries(cli_plugin PRIVATE jibe)

jibe_add_suite(cli commands.c)
target_link_libraries(test_cli PRIVATE jibe_cli_formats)
target_compile_definitions(test_cli PRIVATE PLUGIN="$<TARGET_FILE:cli_plugin>")
add_dependencies(test_cli jibe_cli cli_plugin)
