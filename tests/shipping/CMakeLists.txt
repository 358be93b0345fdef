jibe_add_suite(ahead_of_time_api ahead_of_time_api.c)

# These scripts use Jibe as a user does, with the real compiler, installer and sqlite3.
function(add_script name)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${PROJECT_BINARY_DIR}
                                ${ARGN})
endfunction()

# A program that was built without the sanitizers cannot load a library that was built with them.
if(JIBE_SANITIZE)
  add_script(ahead_of_time ${CMAKE_C_COMPILER} -fsanitize=${JIBE_SANITIZE})
else()
  add_script(ahead_of_time ${CMAKE_C_COMPILER})
  add_script(install)
  add_script(sqlite)
endif()
