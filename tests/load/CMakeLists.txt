# A sanitizer has its own heap, its own large mappings and much larger frames.
set(suites process)
if(NOT JIBE_SANITIZE)
  list(APPEND suites growth limits pages)
endif()
foreach(suite IN LISTS suites)
  jibe_add_suite(load_${suite} ${suite}.c usage.c $<TARGET_OBJECTS:dispatch_helpers>)
  add_dependencies(test_load_${suite} jibe_cli)
endforeach()
