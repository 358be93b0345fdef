add_subdirectory(support)
add_subdirectory(runtime)
add_subdirectory(ir)
add_subdirectory(syntax)
add_subdirectory(typing)
add_subdirectory(passes)
add_subdirectory(llvm)

target_sources(jibe_objects PRIVATE compile.c)
