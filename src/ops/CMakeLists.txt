# The kernel files here are embedded in the library, with the names that each defines.
file(GLOB_RECURSE standard_sources CONFIGURE_DEPENDS *.py)
set(provider ${CMAKE_CURRENT_BINARY_DIR}/provider.c)
add_custom_command(
  OUTPUT ${provider}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${provider}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${standard_sources} embed.cmake
  COMMENT "Embedding the standard operators")
add_custom_target(jibe_provider DEPENDS ${provider})
add_dependencies(jibe_objects jibe_provider)
target_sources(jibe_objects PRIVATE ${provider})
