# jibe_add_plugin(NAME SOURCE...) builds NAME.so, a plugin for jibe_load_library. Name it
# jibe_target_TARGET, and Jibe loads it by itself when that target is first named.
#
# Only the entry point is exported. Mark with JIBE_API whatever a later plugin should see.
function(jibe_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE $<IF:$<TARGET_EXISTS:Jibe::jibe>,Jibe::jibe,jibe>)
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden
                                           CXX_VISIBILITY_PRESET hidden)
endfunction()
