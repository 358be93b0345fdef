#include "src/modules/source.h"

#include "jit/kernel/finish.h"
#include "jit/support/error.h"
#include "jit/syntax/parser.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

jibe_error *source_parse(const char *file, const char *source, size_t length, int first_line,
                         unit **parsed) {
    jibe_builder *builder;
    TRY(jibe_builder_new(file, &builder));
    jibe_error *error = parse_source(builder, source, length, first_line);
    if (error) {
        jibe_builder_free(builder);
        return error;
    }
    return builder_finish(builder, parsed);
}

static jibe_error *cannot_read(const char *path) {
    return jibe_error_new(JIBE_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
}

/* Stops just past the limit, which the parser then reports. */
static jibe_error *read_file(const char *path, text *content) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return cannot_read(path);
    }
    char block[4096];
    while (!feof(file) && !ferror(file) && !content->failed &&
           content->length <= JIBE_MAX_SOURCE_BYTES) {
        text_append(content, block, fread(block, 1, sizeof block, file));
    }
    jibe_error *error = ferror(file)      ? cannot_read(path)
                        : content->failed ? error_out_of_memory()
                                          : NULL;
    fclose(file);
    return error;
}

jibe_error *source_read(const char *path, unit **parsed) {
    text content = {0};
    jibe_error *error = read_file(path, &content);
    if (!error) {
        error = source_parse(path, content.length ? content.bytes : "", content.length, 1, parsed);
    }
    text_free(&content);
    return error;
}
