# scripts/bench builds the peers, which need their own compilers and libraries.
add_executable(jibe_bench calls.c compile.c harness.c loops.c main.c overloads.c scopes.c start.c)
target_link_libraries(jibe_bench PRIVATE jibe Threads::Threads ${CMAKE_DL_LIBS} m)
target_compile_definitions(jibe_bench PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                              BUILD_DIR="${PROJECT_BINARY_DIR}")

jibe_add_plugin(bench_repeat repeat.c)
add_dependencies(jibe_bench bench_repeat)

find_package(SQLite3 REQUIRED)
target_sources(jibe_bench PRIVATE sqlite.c)
target_link_libraries(jibe_bench PRIVATE SQLite::SQLite3)
add_dependencies(jibe_bench jibe_sqlite)
