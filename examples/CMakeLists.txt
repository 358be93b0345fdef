add_subdirectory(plugin)

foreach(example count_flops units)
  add_executable(example_${example} ${example}.c)
  target_link_libraries(example_${example} PRIVATE jibe)
endforeach()

find_package(SQLite3)
if(SQLite3_FOUND)
  add_subdirectory(sqlite)
endif()
