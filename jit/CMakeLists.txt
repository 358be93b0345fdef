add_subdirectory(support)
add_subdirectory(runtime)
add_subdirectory(ir)
add_subdirectory(syntax)
