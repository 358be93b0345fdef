/* Mapping a scalar kernel over columns.
 *
 * The loop is a kernel too, which takes the mapped one as an argument, so the compiler inlines and
 * vectorises it. It runs on a block of rows at a time, and clears a flag for each row that it has
 * done. The first flag left after an error is the row that failed, and nothing is run twice. */
#include <jibe/formula.h>

#include "jit/runtime/values/kind.h"
#include "jit/runtime/values/value.h"
#include "jit/support/memory.h"
#include "src/core/check.h"
#include "src/core/journal.h"
#include "src/core/thread.h"

#include <jibe/inspect.h>

#include <endian.h>
#include <inttypes.h>
#include <string.h>

enum { BLOCK_ROWS = 8192 };

/* The loops' own parameters, which the columns follow. */
enum { MAPPED, OUT, VALID, PENDING, FIRST_COLUMN };

#define LOOPS_FILE "<map>"

typedef struct loops {
    jibe_module *module;
    jibe_op *every_row, *valid_rows;
} loops;

static void write_loop(text *source, const char *name, const char *condition, size_t column_count) {
    text_printf(source, "def %s(f, out, valid, pending", name);
    for (size_t i = 0; i < column_count; i++) {
        text_printf(source, ", c%zu", i);
    }
    text_printf(
        source,
        "):\n pending[len(out)] = False\n for row in range(len(out)):\n  if %s:\n   out[row] = f(",
        condition);
    for (size_t i = 0; i < column_count; i++) {
        text_printf(source, "cell(c%zu, row), ", i);
    }
    text_puts(source, ")\n  pending[row] = False\n");
}

static jibe_error *load_loops(size_t column_count, loops *loaded) {
    text source = {0};
    text_puts(&source, "import numpy\n"
                       "def cell(column, row):\n"
                       " return column[row] if isinstance(column, numpy.ndarray) else column\n");
    write_loop(&source, "every_row", "True", column_count);
    write_loop(&source, "valid_rows", "valid[row]", column_count);
    jibe_error *error =
        source.failed
            ? error_out_of_memory()
            : jibe_module_from_text(source.bytes, source.length,
                                    &(jibe_module_options){.file = LOOPS_FILE}, &loaded->module);
    text_free(&source);
    TRY(error);
    TRY(jibe_module_find(loaded->module, "every_row", &loaded->every_row));
    return jibe_module_find(loaded->module, "valid_rows", &loaded->valid_rows);
}

/* They are kept for good; the code for a mapped kernel goes with that kernel. */
static jibe_error *find_loops(size_t column_count, const loops **found) {
    static loops by_count[JIBE_MAX_COLUMNS + 1];
    static atomic_bool ready[COUNT_OF(by_count)];
    *found = &by_count[column_count];
    if (ready[column_count]) {
        return NULL;
    }
    jibe_error *error = NULL;
    registry_lock();
    if (!ready[column_count]) {
        loops loaded = {0};
        journal_begin(); /* they must outlive a plugin that maps and then fails to start */
        error = load_loops(column_count, &loaded);
        journal_end(error != NULL);
        by_count[column_count] = error ? (loops){0} : loaded;
        ready[column_count] = !error;
    }
    registry_unlock();
    return error;
}

/* What is wrong with a column or the output, or NULL. */
static const char *fault_of(const jibe_array *vector, int64_t rows) {
    return vector->flags & JIBE_ARRAY_FAKE ? "is a fake array"
           : vector->rank != 1             ? "is not a vector"
           : vector->shape[0] != rows      ? "has another length than the output"
                                           : NULL;
}

static jibe_error *check_mapping(const jibe_mapping *mapping) {
    REQUIRE(mapping->out);
    if (mapping->column_count > JIBE_MAX_COLUMNS || mapping->validity_offset < 0 ||
        mapping->validity_offset > JIBE_MAX_EXTENT) {
        return jibe_error_new(
            JIBE_ERROR_VALUE,
            "a mapping has at most %d columns, and a validity offset from 0 to 2^48",
            JIBE_MAX_COLUMNS);
    }
    TRY(value_check(&(jibe_value){.kind = JIBE_ARRAY, .as.array = mapping->out}));
    const int64_t rows = mapping->out->shape[0];
    const char *fault =
        mapping->out->flags & JIBE_ARRAY_READONLY ? "is read-only" : fault_of(mapping->out, rows);
    if (fault) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the output %s", fault);
    }
    for (size_t i = 0; i < mapping->column_count; i++) {
        REQUIRE(mapping->columns);
        const jibe_value *column = &mapping->columns[i];
        TRY(value_check(column));
        fault = column->kind == JIBE_ARRAY ? fault_of(column->as.array, rows) : NULL;
        if (fault) {
            return jibe_error_new(JIBE_ERROR_VALUE, "column %zu %s", i, fault);
        }
    }
    return NULL;
}

/* Sets a flag for each valid row, and says whether all are. It writes whole eights. */
static bool spread_validity(const jibe_mapping *mapping, int64_t first_row, int64_t rows,
                            uint8_t *flags) {
    int64_t first_bit = mapping->validity_offset + first_row;
    const uint8_t *bytes = mapping->validity + first_bit / 8;
    const int shift = (int)(first_bit % 8);
    for (int64_t row = 0; row < rows; row += 8, bytes++) {
        bool straddles = shift && rows - row > 8 - shift;
        uint64_t bits = (uint8_t)((bytes[0] | (straddles ? bytes[1] << 8 : 0)) >> shift);
        /* Byte i keeps bit i of its copy, which the addition carries to its top. */
        uint64_t kept = bits * UINT64_C(0x0101010101010101) & UINT64_C(0x8040201008040201);
        uint64_t spread =
            htole64((kept + UINT64_C(0x7f7f7f7f7f7f7f7f)) >> 7 & UINT64_C(0x0101010101010101));
        memcpy(flags + row, &spread, sizeof spread);
    }
    return rows <= 0 || !memchr(flags, 0, rows);
}

/* The view keeps the whole vector's flags and dispatch key, which hold for any part of it, so that
 * a last block of one row needs no code of its own. */
static jibe_value view_rows(jibe_array *view, const jibe_array *whole, int64_t first_row,
                            int64_t rows) {
    *view = (jibe_array){
        .data = first_row ? (char *)whole->data + first_row * whole->strides[0] : whole->data,
        .dtype = whole->dtype,
        .rank = 1,
        .flags = whole->flags,
        .type_code = whole->type_code,
        .owner = whole->owner,
        .shape = {rows},
        .strides = {whole->strides[0]},
    };
    return jibe_array_value(view);
}

/* On the heap, since a host's threads may have small stacks. */
typedef struct workspace {
    uint8_t valid[BLOCK_ROWS];

    /* The loop first clears the flag after its last row, to show that it ran. */
    uint8_t pending[BLOCK_ROWS + 1];

    jibe_value args[FIRST_COLUMN + JIBE_MAX_COLUMNS];
    jibe_array views[]; /* for each argument */
} workspace;

static jibe_error *map_block(const jibe_context *context, const loops *loop,
                             const jibe_mapping *mapping, workspace *work, int64_t first_row,
                             int64_t rows) {
    bool all_valid = !mapping->validity || spread_validity(mapping, first_row, rows, work->valid);
    memset(work->pending, 1, rows + 1);
    TRY(jibe_array_init(&work->views[VALID], work->valid, JIBE_BOOL, 1, &rows, NULL, 0));
    work->args[VALID] = jibe_array_value(&work->views[VALID]);
    TRY(jibe_array_init(&work->views[PENDING], work->pending, JIBE_BOOL, 1, (int64_t[]){rows + 1},
                        NULL, 0));
    work->args[PENDING] = jibe_array_value(&work->views[PENDING]);
    work->args[OUT] = view_rows(&work->views[OUT], mapping->out, first_row, rows);
    for (size_t i = 0; i < mapping->column_count; i++) {
        const jibe_value *column = &mapping->columns[i];
        work->args[FIRST_COLUMN + i] =
            column->kind == JIBE_ARRAY
                ? view_rows(&work->views[FIRST_COLUMN + i], column->as.array, first_row, rows)
                : *column;
    }
    jibe_value none;
    return jibe_call_in(context, all_valid ? loop->every_row : loop->valid_rows, work->args,
                        FIRST_COLUMN + mapping->column_count, NULL, &none);
}

static jibe_error *map_blocks(const jibe_context *context, const loops *loop,
                              const jibe_mapping *mapping, workspace *work, int64_t *failed_row) {
    const int64_t row_count = mapping->out->shape[0];
    int64_t first_row = 0;
    /* Even no rows are compiled for, so that an error does not depend on the data. */
    do {
        int64_t rows = row_count - first_row < BLOCK_ROWS ? row_count - first_row : BLOCK_ROWS;
        jibe_error *error = map_block(context, loop, mapping, work, first_row, rows);
        if (error) {
            const uint8_t *failed = memchr(work->pending, 1, rows);
            *failed_row =
                failed && !work->pending[rows] ? first_row + (failed - work->pending) : -1;
            return error;
        }
        first_row += rows;
    } while (first_row < row_count);
    return NULL;
}

jibe_error *jibe_map(const jibe_context *context, jibe_op *op, const jibe_mapping *mapping,
                     int64_t *failed_row) {
    int64_t row = -1;
    if (failed_row) {
        *failed_row = row;
    }
    REQUIRE(op);
    REQUIRE(mapping);
    TRY(check_mapping(mapping));
    const loops *loop;
    TRY(find_loops(mapping->column_count, &loop));
    workspace *work = memory_allocate(sizeof *work +
                                      (FIRST_COLUMN + mapping->column_count) * sizeof *work->views);
    if (!work) {
        return error_out_of_memory();
    }
    work->args[MAPPED] = jibe_op_value(op);
    context = context_or_thread(context);
    const jibe_context without_modes = {.blocking = context->blocking,
                                        .retarget = context->retarget};
    jibe_error *error = map_blocks(&without_modes, loop, mapping, work, &row);
    memory_free(work);
    if (failed_row) {
        *failed_row = row;
    }
    error_drop_frames_in(error, LOOPS_FILE);
    return row < 0 ? error : error_prefix_cause(error, "row %" PRId64 ": ", row);
}

jibe_error *jibe_map_result_dtype(const jibe_context *context, jibe_op *op, const jibe_kind *kinds,
                                  size_t count, jibe_dtype *dtype) {
    REQUIRE(dtype);
    if (count > JIBE_MAX_COLUMNS || (count && !kinds)) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "a mapping has at most %d columns, each with a kind",
                              JIBE_MAX_COLUMNS);
    }
    text types = {0};
    for (size_t i = 0; i < count; i++) {
        if (!kind_is_scalar(kinds[i])) {
            text_free(&types);
            return jibe_error_new(JIBE_ERROR_VALUE, "the kind of column %zu is not a scalar's", i);
        }
        text_printf(&types, "%s%s", i ? ", " : "", kind_spelling(kinds[i]));
    }
    char *spelled = NULL;
    jibe_error *error = types.failed
                            ? error_out_of_memory()
                            : jibe_show(context, op, types.bytes, JIBE_STAGE_RESULT_TYPE, &spelled);
    text_free(&types);
    TRY(error);
    jibe_kind kind = JIBE_BOOL;
    while (kind_is_scalar(kind) && strcmp(kind_spelling(kind), spelled) != 0) {
        kind++;
    }
    if (kind_is_scalar(kind)) {
        *dtype = kind_strong(kind);
    } else {
        error = jibe_error_new(JIBE_ERROR_TYPING, "'%s' gives %s, which is not a number",
                               jibe_op_name(op), spelled);
    }
    jibe_text_free(spelled);
    return error;
}
