target_sources(jibe_objects PRIVATE bind.c build_expr.c build_function.c build_stmt.c build_top.c builder.c
               decorators.c finish.c grammar.c liveness.c locals.c meaning.c names.c namespace.c
               print.c print_expr.c unit.c verify.c)

pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
target_link_libraries(jibe_objects PUBLIC PkgConfig::UTF8PROC)
