# The provider: a private library that holds LLVM. api.h says why.

# LLVM's own CMake package needs a C++ compiler and much else, and its C API needs only this.
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19
                               llvm-config REQUIRED DOC "llvm-config of LLVM 19 to 22")
function(ask_llvm answer)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE complaint
                  RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "Jibe needs LLVM's headers and static libraries (llvm-22-dev), but "
                        "${LLVM_CONFIG} says: ${complaint}")
  endif()
  string(REPLACE " " ";" output "${output}")
  set(${answer} ${output} PARENT_SCOPE)
endfunction()

ask_llvm(llvm_version --version)
if(llvm_version VERSION_LESS 19)
  message(FATAL_ERROR "Jibe needs LLVM 19 or later (llvm-22-dev), and found ${llvm_version}")
endif()
set(components irreader linker nativecodegen orcdebugging orcjit passes)
ask_llvm(llvm_includedir --includedir)
ask_llvm(llvm_libdir --libdir)
ask_llvm(llvm_archives --link-static --libfiles ${components})
ask_llvm(llvm_system_libraries --link-static --system-libs ${components})

# Of what LLVM as a whole may need, these parts use only the compression libraries.
list(FILTER llvm_system_libraries EXCLUDE REGEX "xml2|z3")

# The two headers are written only when their text changes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS functions.txt)
file(STRINGS functions.txt functions REGEX "^LLVM")
string(SHA256 table_hash "${functions}")
string(SUBSTRING ${table_hash} 0 8 table_hash)
list(TRANSFORM functions REPLACE "^LLVM(.+)" " X(\\1)" OUTPUT_VARIABLE rows)
list(TRANSFORM functions REPLACE "^LLVM(.+)" "#define LLVM\\1 llvm->\\1\n" OUTPUT_VARIABLE macros)
string(JOIN "" rows ${rows})
string(JOIN "" macros ${macros})
file(CONFIGURE OUTPUT llvm_macros.h CONTENT "@macros@" @ONLY)
file(CONFIGURE OUTPUT llvm_functions.h CONTENT [[
#define PROVIDER_FILE "jibe_llvm.so"
#define PROVIDER_VERSION "Jibe @PROJECT_VERSION@ with LLVM @llvm_version@ (table @table_hash@)"
#define LLVM_FUNCTIONS(X)@rows@
]] @ONLY)

add_library(jibe_llvm MODULE entry.c)
set_target_properties(jibe_llvm PROPERTIES PREFIX ""
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(jibe_llvm PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(jibe_llvm PRIVATE ${llvm_archives} ${llvm_system_libraries} stdc++
                                        Threads::Threads)
target_link_options(
  jibe_llvm PRIVATE -L${llvm_libdir}
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-Bsymbolic
  LINKER:--wrap=__cxa_atexit,--wrap=dlsym # see entry.c
  LINKER:--undefined=__jit_debug_register_code # nothing in LLVM 19 refers to its debugger hooks
  LINKER:--gc-sections,--as-needed,--strip-all,-z,noexecstack)

# A sanitizer's own functions may be left to the program.
if(NOT JIBE_SANITIZE)
  target_link_options(jibe_llvm PRIVATE LINKER:--no-undefined)
endif()

foreach(user jibe_llvm jibe_objects)
  target_include_directories(${user} SYSTEM PRIVATE ${llvm_includedir} ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
target_sources(jibe_objects PRIVATE open.c)

# Whatever is linked from the objects needs the provider to run.
add_library(needs_provider INTERFACE)
add_dependencies(needs_provider jibe_llvm)
target_link_libraries(jibe_objects INTERFACE needs_provider)

# A test that holds the library's objects has no libjibe to look beside. It gets an RPATH, since a
# RUNPATH does not serve a dlopen that a sanitizer intercepts.
set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
target_link_options(needs_provider INTERFACE $<${is_program}:LINKER:--disable-new-dtags>
                                             $<${is_program}:LINKER:-rpath=${PROJECT_BINARY_DIR}>)
