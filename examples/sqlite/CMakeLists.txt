add_library(jibe_sqlite MODULE extension.c)
target_link_libraries(jibe_sqlite PRIVATE jibe)
target_include_directories(jibe_sqlite SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
set_target_properties(jibe_sqlite PROPERTIES PREFIX "")
