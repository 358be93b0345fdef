jibe_add_suite(tools tools.c)
add_dependencies(test_tools jibe_cli)

jibe_add_suite(provider provider.c)
add_dependencies(test_provider jibe_cli)
jibe_add_suite(backend INTERNAL backend.c)
