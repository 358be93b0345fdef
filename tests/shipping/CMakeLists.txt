jibe_add_suite(ahead_of_time_api ahead_of_time_api.c)

# These scripts use Jibe as a user does, with the real compiler, installer and sqlite3.
function(add_script name)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${PROJECT_BINARY_DIR}
                                ${ARGN})
endfunction()

add_script(ahead_of_time ${CMAKE_C_COMPILER} $<$<BOOL:${JIBE_SANITIZE}>:-fsanitize=${JIBE_SANITIZE}>)
