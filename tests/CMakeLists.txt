pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_library(test_harness OBJECT harness.c)
target_include_directories(test_harness PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_link_libraries(test_harness PUBLIC PkgConfig::CHECK Threads::Threads m)
target_compile_definitions(test_harness PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BUILD_DIR="${PROJECT_BINARY_DIR}")

# jibe_add_suite(NAME [INTERNAL] SOURCE...) builds the Check suite test_NAME and lists it with ctest.
# A suite links libjibe.so as a user's program does. An INTERNAL one holds the library's objects
# instead, so that it can call what is not exported.
function(jibe_add_suite name)
  cmake_parse_arguments(SUITE INTERNAL "" "" ${ARGN})
  add_executable(test_${name} ${SUITE_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE test_harness
                        $<IF:$<BOOL:${SUITE_INTERNAL}>,jibe_objects,jibe>)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# Every folder below this one that has a CMakeLists.txt is part of the build.
file(GLOB_RECURSE suite_lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM suite_lists ${CMAKE_CURRENT_LIST_FILE})
foreach(suite_list IN LISTS suite_lists)
  get_filename_component(folder ${suite_list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
