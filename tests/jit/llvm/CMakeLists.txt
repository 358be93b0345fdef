jibe_add_suite(tools tools.c)
add_dependencies(test_tools jibe_cli)
