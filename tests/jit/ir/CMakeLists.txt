jibe_add_suite(type INTERNAL type.c)
jibe_add_suite(kernel_ir INTERNAL builder.c declarations.c liveness.c unit.c)

jibe_add_page_program(builder_program builder.md)
add_test(NAME builder_page COMMAND builder_program)
set_tests_properties(builder_page PROPERTIES PASS_REGULAR_EXPRESSION "^25\n$")
