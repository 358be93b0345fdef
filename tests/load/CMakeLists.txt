foreach(suite process)
  jibe_add_suite(load_${suite} ${suite}.c $<TARGET_OBJECTS:dispatch_helpers>)
  add_dependencies(test_load_${suite} jibe_cli)
endforeach()
