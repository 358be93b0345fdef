# LLVM's own CMake package needs a C++ compiler and much else, and its C API needs only this.
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19
                               llvm-config REQUIRED DOC "llvm-config of LLVM 19 to 22")
foreach(query version includedir libdir)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(llvm_version VERSION_LESS 19)
  message(FATAL_ERROR "Jibe needs LLVM 19 or later (llvm-22-dev), and found ${llvm_version}")
endif()
find_library(llvm_library NAMES LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH NO_CACHE REQUIRED)

add_subdirectory(lower)
target_sources(jibe_objects PRIVATE destructors.c emit.c guard.c link.c machine.c pass_list.c tools.c)
target_include_directories(jibe_objects SYSTEM PRIVATE ${llvm_includedir})

# What stands in for linking libLLVM; library.c says why.
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${llvm_library} OUTPUT_VARIABLE llvm_headers
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" llvm_soname "${llvm_headers}")
string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})
set_property(GLOBAL PROPERTY JIBE_LLVM_MAJOR ${llvm_major})
add_custom_command(
  OUTPUT llvm_functions.h
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:jibe_objects>"
          -DOUTPUT=llvm_functions.h -P ${CMAKE_CURRENT_SOURCE_DIR}/list_functions.cmake
  DEPENDS jibe_objects $<TARGET_OBJECTS:jibe_objects> list_functions.cmake
  VERBATIM)
add_library(jibe_llvm_library STATIC library.c llvm_functions.h)
target_include_directories(jibe_llvm_library PRIVATE ${PROJECT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(jibe_llvm_library PRIVATE LLVM_SONAME="${llvm_soname}"
                           LLVM_LIBDIR="${llvm_libdir}" LLVM_MAJOR=${llvm_major})
target_link_libraries(jibe_objects INTERFACE jibe_llvm_library)
