add_library(fuzz_support OBJECT fuzz.c)
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_support PUBLIC PkgConfig::UTF8PROC)
add_library(fuzz_splice OBJECT splice.c)
add_library(fuzz_replay OBJECT replay.c)
target_link_libraries(fuzz_splice PRIVATE fuzz_support)
target_link_libraries(fuzz_replay PRIVATE fuzz_support)

add_custom_target(fuzzers)

# add_harness(NAME RUNS [TEXT] SOURCES ... LIBRARIES ...) builds replay_NAME, of which ctest makes
# RUNS runs. With Clang, fuzz_NAME can be built too. TEXT inputs are spliced.
function(add_harness name runs)
  cmake_parse_arguments(HARNESS TEXT "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(replay_${name} ${HARNESS_SOURCES})
  target_link_libraries(replay_${name} PRIVATE fuzz_replay fuzz_splice fuzz_support
                                               ${HARNESS_LIBRARIES})
  add_test(NAME fuzz_${name} COMMAND replay_${name} inputs/${name}/seeds ${runs})
  set_tests_properties(fuzz_${name} PROPERTIES FIXTURES_REQUIRED fuzz_seeds)

  if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${HARNESS_SOURCES})
    target_link_libraries(fuzz_${name} PRIVATE $<$<BOOL:${HARNESS_TEXT}>:fuzz_splice> fuzz_support
                                               ${HARNESS_LIBRARIES})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endif()
endfunction()

add_test(NAME fuzz_seeds COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/seeds.py inputs)
set_tests_properties(fuzz_seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)

add_harness(source 1000 TEXT SOURCES source.c kernels.c LIBRARIES jibe)
add_harness(builder 1000 TEXT SOURCES builder.c kernels.c LIBRARIES jibe)
add_harness(npy 2000 SOURCES npy.c LIBRARIES jibe_cli_formats)
add_harness(cache 200 SOURCES cache.c LIBRARIES jibe_objects)
