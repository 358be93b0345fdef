# Writes to OUTPUT a line for each function of LLVM's C API that OBJECTS call. See library.c.
execute_process(COMMAND ${NM} --undefined-only ${OBJECTS} OUTPUT_VARIABLE symbols
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " U LLVM[A-Za-z0-9_]+" names "${symbols}")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE " U (.+)" "LLVM_FUNCTION(\\1)\n")
file(WRITE ${OUTPUT} ${names})
