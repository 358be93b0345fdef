/* Source text to kernel IR, through the public builder. */
#ifndef JIT_SYNTAX_PARSER_H
#define JIT_SYNTAX_PARSER_H

#include <jibe/builder.h>

/* Parses UTF-8 source into `builder`. `first_line` is the line of the file on which the text
 * starts; lines below 1 have no location. Text that is indented as a whole, like a nested
 * function's, is read with its columns kept. */
jibe_error *parse_source(jibe_builder *builder, const char *source, size_t length, int first_line);

#endif
