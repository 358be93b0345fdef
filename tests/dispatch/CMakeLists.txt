add_library(dispatch_helpers OBJECT helpers.c)
target_link_libraries(dispatch_helpers PUBLIC test_harness)

foreach(plugin base dependent wrong_abi no_entry failing clashing)
  jibe_add_plugin(test_plugin_${plugin} plugins/${plugin}.c)
  list(APPEND plugins test_plugin_${plugin})
endforeach()
jibe_add_plugin(jibe_target_far plugins/far.c)
set_target_properties(${plugins} jibe_target_far
                      PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(suite calls modules targets retargeting overloads registry modes plugins formulas examples foreign
              containers encoded threads)
  jibe_add_suite(dispatch_${suite} ${suite}.c $<TARGET_OBJECTS:dispatch_helpers>)
  add_dependencies(test_dispatch_${suite} jibe_target_custom_cpu)
endforeach()
add_dependencies(test_dispatch_plugins ${plugins})
add_dependencies(test_dispatch_targets jibe_target_far)
add_dependencies(test_dispatch_examples example_signal example_units example_count_flops)
jibe_add_suite(dispatch_cancel_threads cancel.c $<TARGET_OBJECTS:dispatch_helpers>)
jibe_add_suite(dispatch_handles_threads handles.c $<TARGET_OBJECTS:dispatch_helpers>)
