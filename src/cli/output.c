/* Writing to the standard output. */
#include "cli.h"

#include <stdio.h>

void print_name(const char *name) {
    jibe_value string = jibe_string(name);
    char *literal = NULL;
    jibe_error_free(jibe_value_format(&string, &literal));
    printf("%s", !literal ? "?" : strchr(literal, '\\') ? literal : name);
    jibe_text_free(literal);
}

void print_and_free(char *text) {
    size_t length = strlen(text);
    (void)fputs(text, stdout);
    if (length && text[length - 1] != '\n') {
        (void)putchar('\n');
    }
    jibe_text_free(text);
}
