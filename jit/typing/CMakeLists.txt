target_sources(jibe_objects PRIVATE arithmetic.c array.c assign.c attribute.c bigint.c box.c
               builtins.c call.c compare.c constants.c
               convert.c diagnose.c expression.c form.c fusion.c iterate.c
               junction.c library.c loop.c names.c native.c operator.c outline.c power.c primitives.c
               raise.c specialise.c statement.c subscript.c value.c)

pkg_check_modules(TOMMATH REQUIRED IMPORTED_TARGET GLOBAL libtommath)
target_link_libraries(jibe_objects PUBLIC PkgConfig::TOMMATH)
