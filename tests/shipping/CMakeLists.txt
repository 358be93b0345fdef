jibe_add_suite(ahead_of_time_api ahead_of_time_api.c)

# These scripts use Jibe as a user does, with the real compiler, installer and sqlite3.
function(add_script name)
  add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${PROJECT_BINARY_DIR}
                                ${ARGN})
endfunction()

list(TRANSFORM JIBE_SANITIZE PREPEND -fsanitize= OUTPUT_VARIABLE sanitizer_flag)
add_script(ahead_of_time ${CMAKE_C_COMPILER} ${sanitizer_flag})
