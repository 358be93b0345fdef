#include "tests/kernels/case_value.h"

#include "tests/harness.h"

#include <jibe/container.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(case_scope *scope, size_t count, size_t size) {
    ck_assert_uint_lt(scope->block_count, MAX_CASE_BLOCKS);
    void *block = calloc(count ? count : 1, size);
    ck_assert_ptr_nonnull(block);
    return scope->blocks[scope->block_count++] = block;
}

void case_scope_free(case_scope *scope) {
    while (scope->container_count > 0) {
        jibe_container_release(scope->containers[--scope->container_count]);
    }
    while (scope->block_count > 0) {
        free(scope->blocks[--scope->block_count]);
    }
}

static bool names_dtype(const expr *node, jibe_dtype *found) {
#define SPELLING(kind, spelling, name, letter, size) spelling,
    static const char *const spellings[] = {JIBE_DTYPES(SPELLING)};
#undef SPELLING
    for (int i = 0; i < JIBE_DTYPE_COUNT && node->kind == EXPR_NAME; i++) {
        if (strcmp(node->text, spellings[i]) == 0) {
            *found = (jibe_dtype)i;
            return true;
        }
    }
    return false;
}

bool case_is_call_of(const expr *node, const char *name) {
    return node->kind == EXPR_CALL && node->left->kind == EXPR_NAME &&
           strcmp(node->left->text, name) == 0;
}

bool case_is_value(const expr *node) {
    jibe_dtype dtype;
    return node->kind != EXPR_CALL || names_dtype(node->left, &dtype) ||
           case_is_call_of(node, "zeros") || case_is_call_of(node, "readonly") ||
           case_is_call_of(node, "set");
}

/* A long double holds every 64-bit integer and every double. */
typedef struct number {
    jibe_kind kind;
    long double real, imaginary;
} number;

static number number_of(const expr *node) {
    switch (node->kind) {
    case EXPR_BOOL: return (number){JIBE_PY_BOOL, node->number, 0};
    case EXPR_INT: return (number){JIBE_PY_INT, strtoull(node->text, NULL, node->radix), 0};
    case EXPR_FLOAT: return (number){JIBE_PY_FLOAT, node->number, 0};
    case EXPR_IMAGINARY: return (number){JIBE_PY_COMPLEX, 0, node->number};
    case EXPR_NAME:
        ck_assert(strcmp(node->text, "inf") == 0 || strcmp(node->text, "nan") == 0);
        return (number){JIBE_PY_FLOAT, strtod(node->text, NULL), 0};
    case EXPR_UNARY: {
        number operand = number_of(node->left);
        ck_assert_int_eq(node->operation, JIBE_NEGATE);
        return (number){operand.kind, -operand.real,
                        operand.kind == JIBE_PY_COMPLEX ? -operand.imaginary : 0};
    }
    default: {
        ck_assert_msg(node->kind == EXPR_BINARY && node->operation <= JIBE_SUBTRACT,
                      "line %d: not a number", node->where.line);
        long double imaginary = number_of(node->right).imaginary;
        return (number){JIBE_PY_COMPLEX, number_of(node->left).real,
                        node->operation == JIBE_ADD ? imaginary : 0 - imaginary};
    }
    }
}

static jibe_value scalar_of(jibe_kind kind, number content) {
    jibe_value value = jibe_value_of_kind(kind);
    switch (kind) {
    case JIBE_BOOL:
    case JIBE_PY_BOOL: value.as.b = content.real != 0; break;
    case JIBE_I8: value.as.i8 = (int8_t)content.real; break;
    case JIBE_I16: value.as.i16 = (int16_t)content.real; break;
    case JIBE_I32: value.as.i32 = (int32_t)content.real; break;
    case JIBE_I64:
    case JIBE_PY_INT: value.as.i64 = (int64_t)content.real; break;
    case JIBE_U8: value.as.u8 = (uint8_t)content.real; break;
    case JIBE_U16: value.as.u16 = (uint16_t)content.real; break;
    case JIBE_U32: value.as.u32 = (uint32_t)content.real; break;
    case JIBE_U64: value.as.u64 = (uint64_t)content.real; break;
    case JIBE_F32:
    case JIBE_C64:
        value.as.c64[0] = (float)content.real;
        value.as.c64[1] = (float)content.imaginary;
        break;
    default:
        value.as.c128[0] = (double)content.real;
        value.as.c128[1] = (double)content.imaginary;
        break;
    }
    return value;
}

static jibe_array *new_array(case_scope *scope, jibe_dtype dtype, int rank, const int64_t *shape) {
    size_t count = 1;
    for (int axis = 0; axis < rank; axis++) {
        count *= (size_t)shape[axis];
    }
    jibe_array *array = allocate(scope, 1, sizeof *array);
    void *data = allocate(scope, count, jibe_dtype_size(dtype));
    ASSERT_OK(jibe_array_init(array, data, dtype, rank, shape, NULL, 0));
    return array;
}

static void fill(const jibe_array *array, const expr *node, int axis, char *place) {
    if (axis == array->rank) {
        jibe_value element = scalar_of(array->dtype, number_of(node));
        memcpy(place, &element.as, jibe_dtype_size(array->dtype));
        return;
    }
    ck_assert_int_eq((int64_t)node->items.count, array->shape[axis]);
    for (int64_t i = 0; i < array->shape[axis]; i++) {
        fill(array, node->items.items[i], axis + 1, place + i * array->strides[axis]);
    }
}

static jibe_value array_of(case_scope *scope, jibe_dtype dtype, const expr *lists) {
    int64_t shape[JIBE_MAX_RANK];
    int rank = 0;
    for (const expr *list = lists; list->kind == EXPR_LIST; list = list->items.items[0]) {
        ck_assert_int_lt(rank, JIBE_MAX_RANK);
        shape[rank++] = (int64_t)list->items.count;
        if (list->items.count == 0) {
            break;
        }
    }
    jibe_array *array = new_array(scope, dtype, rank, shape);
    fill(array, lists, 0, array->data);
    return jibe_array_value(array);
}

static jibe_value zeros_of(case_scope *scope, expr_list args) {
    jibe_dtype dtype = JIBE_F64;
    ck_assert(args.count == 2 && names_dtype(args.items[0], &dtype));
    expr_list extents = args.items[1]->items;
    ck_assert_uint_le(extents.count, JIBE_MAX_RANK);
    int64_t shape[JIBE_MAX_RANK] = {0};
    for (size_t axis = 0; axis < extents.count; axis++) {
        shape[axis] = (int64_t)number_of(extents.items[axis]).real;
    }
    return jibe_array_value(new_array(scope, dtype, (int)extents.count, shape));
}

static int64_t bound_of(const expr *written, int64_t otherwise, int64_t extent) {
    int64_t bound = written->kind == EXPR_NONE ? otherwise : (int64_t)number_of(written).real;
    return written->kind != EXPR_NONE && bound < 0 ? bound + extent : bound;
}

/* Bounds must be within the axis. */
static void slice_axis(jibe_array *view, int axis, const expr *slice) {
    ck_assert_int_eq(slice->kind, EXPR_SLICE);
    int64_t extent = view->shape[axis];
    int64_t step = bound_of(slice->items.items[2], 1, 0);
    int64_t start = bound_of(slice->items.items[0], step > 0 ? 0 : extent - 1, extent);
    int64_t stop = bound_of(slice->items.items[1], step > 0 ? extent : -1, extent);
    ck_assert_int_ne(step, 0);
    view->data = (char *)view->data + start * view->strides[axis];
    view->shape[axis] = (stop - start + step + (step > 0 ? -1 : 1)) / step;
    view->strides[axis] *= step;
}

/* `readonly(a)`, `a.T` or `a[slices]`. */
static jibe_value view_of(case_scope *scope, const expr *node) {
    jibe_value whole =
        case_value(scope, node->kind == EXPR_CALL ? node->items.items[0] : node->left);
    ck_assert_int_eq(whole.kind, JIBE_ARRAY);
    jibe_array layout = *whole.as.array;
    if (node->kind == EXPR_CALL) {
        layout.flags |= JIBE_ARRAY_READONLY;
    } else if (node->kind == EXPR_ATTRIBUTE) {
        for (int axis = 0; axis < layout.rank; axis++) {
            layout.shape[axis] = whole.as.array->shape[layout.rank - 1 - axis];
            layout.strides[axis] = whole.as.array->strides[layout.rank - 1 - axis];
        }
    } else if (node->right->kind == EXPR_TUPLE) {
        for (size_t axis = 0; axis < node->right->items.count; axis++) {
            slice_axis(&layout, (int)axis, node->right->items.items[axis]);
        }
    } else {
        slice_axis(&layout, 0, node->right);
    }
    jibe_array *view = allocate(scope, 1, sizeof *view);
    ASSERT_OK(jibe_array_init(view, layout.data, layout.dtype, layout.rank, layout.shape,
                              layout.strides, layout.flags & JIBE_ARRAY_READONLY));
    return jibe_array_value(view);
}

static jibe_value named_value(const case_scope *scope, const expr *name) {
    for (size_t i = scope->name_count; i-- > 0;) {
        if (strcmp(scope->names[i].name, name->text) == 0) {
            return scope->names[i].value;
        }
    }
    jibe_dtype dtype;
    if (names_dtype(name, &dtype)) {
        return jibe_dtype_value(dtype);
    }
    if (strcmp(name->text, "inf") == 0 || strcmp(name->text, "nan") == 0) {
        return scalar_of(JIBE_PY_FLOAT, number_of(name));
    }
    jibe_op *op = NULL;
    ASSERT_OK(jibe_module_find(scope->module, name->text, &op));
    return jibe_op_value(op);
}

static jibe_value container_of(case_scope *scope, jibe_container_class class, jibe_value items) {
    ck_assert_uint_lt(scope->container_count, MAX_CASE_BLOCKS);
    items.kind = JIBE_TUPLE;
    items = case_argument(scope, items);
    jibe_container **made = &scope->containers[scope->container_count++];
    ASSERT_OK(jibe_container_from_values(class, items.as.tuple.items, items.count,
                                         JIBE_CONTAINER_WIDENS, made));
    return jibe_container_value(*made);
}

jibe_value case_argument(case_scope *scope, jibe_value given) {
    for (uint32_t i = 0; given.kind == JIBE_TUPLE && i < given.count; i++) {
        given.as.tuple.items[i] = case_argument(scope, given.as.tuple.items[i]);
    }
    return given.kind == JIBE_LIST ? container_of(scope, JIBE_CONTAINER_LIST, given) : given;
}

static jibe_value items_of(case_scope *scope, const expr *display) {
    size_t each = display->kind == EXPR_DICT ? 2 : 1, count = each * display->items.count;
    jibe_value *items = allocate(scope, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        const expr *item = display->items.items[i / each];
        items[i] = case_value(scope, each == 2 ? item->items.items[i % 2] : item);
    }
    return (display->kind == EXPR_LIST ? jibe_list : jibe_tuple)(items, (uint32_t)count);
}

static jibe_value bytes_of(case_scope *scope, const expr *node) {
    jibe_array *bytes = allocate(scope, 1, sizeof *bytes);
    ASSERT_OK(jibe_array_init(bytes, (char *)node->text, JIBE_U8, 1,
                              (int64_t[]){(int64_t)node->length}, NULL,
                              JIBE_ARRAY_BYTES | JIBE_ARRAY_READONLY));
    return jibe_array_value(bytes);
}

jibe_value case_value(case_scope *scope, const expr *node) {
    jibe_dtype dtype;
    if (node->kind == EXPR_SET || (case_is_call_of(node, "set") && !node->items.count)) {
        return container_of(scope, JIBE_CONTAINER_SET, items_of(scope, node));
    }
    switch (node->kind) {
    case EXPR_NONE: return jibe_none();
    case EXPR_STRING: return jibe_string(node->text);
    case EXPR_NAME: return named_value(scope, node);
    case EXPR_ATTRIBUTE:
    case EXPR_SUBSCRIPT: return view_of(scope, node);
    case EXPR_BYTES: return bytes_of(scope, node);
    case EXPR_DICT: return container_of(scope, JIBE_CONTAINER_DICT, items_of(scope, node));
    case EXPR_LIST:
    case EXPR_TUPLE: return items_of(scope, node);
    case EXPR_CALL:
        ck_assert_msg(case_is_value(node) && node->items.count > 0, "line %d: not a value",
                      node->where.line);
        if (!names_dtype(node->left, &dtype)) {
            return case_is_call_of(node, "zeros") ? zeros_of(scope, node->items)
                                                  : view_of(scope, node);
        }
        return node->items.items[0]->kind == EXPR_LIST
                   ? array_of(scope, dtype, node->items.items[0])
                   : scalar_of(dtype, number_of(node->items.items[0]));
    default: return scalar_of(number_of(node).kind, number_of(node));
    }
}

static bool floats_match(double actual, double expected, double tolerance) {
    if (isnan(expected)) {
        return isnan(actual);
    }
    if (tolerance > 0 && isfinite(expected)) {
        return fabs(actual - expected) <= tolerance * fabs(expected);
    }
    return actual == expected && !signbit(actual) == !signbit(expected);
}

static bool elements_match(const jibe_array *const pair[2], char *const places[2], int axis,
                           bool approximately) {
    if (axis == pair[0]->rank) {
        jibe_value elements[2];
        for (int side = 0; side < 2; side++) {
            elements[side] = jibe_value_of_kind(pair[side]->dtype);
            memcpy(&elements[side].as, places[side], jibe_dtype_size(pair[side]->dtype));
        }
        return case_values_match(&elements[0], &elements[1], approximately);
    }
    bool same = true;
    for (int64_t i = 0; same && i < pair[0]->shape[axis]; i++) {
        char *inner[] = {places[0] + i * pair[0]->strides[axis],
                         places[1] + i * pair[1]->strides[axis]};
        same = elements_match(pair, inner, axis + 1, approximately);
    }
    return same;
}

static bool arrays_match(const jibe_array *actual, const jibe_array *expected, bool approximately) {
    return actual->dtype == expected->dtype && actual->rank == expected->rank &&
           memcmp(actual->shape, expected->shape, (size_t)actual->rank * sizeof(int64_t)) == 0 &&
           elements_match((const jibe_array *[]){actual, expected},
                          (char *[]){actual->data, expected->data}, 0, approximately);
}

static bool same_literal(const jibe_value *actual, const jibe_value *expected) {
    char *literals[2];
    ASSERT_OK(jibe_value_format(actual, &literals[0]));
    ASSERT_OK(jibe_value_format(expected, &literals[1]));
    bool same = strcmp(literals[0], literals[1]) == 0;
    jibe_text_free(literals[0]);
    jibe_text_free(literals[1]);
    return same;
}

static bool is_of_class(const jibe_value *tested, jibe_container_class class) {
    return tested->kind == JIBE_CONTAINER &&
           jibe_container_get_class(tested->as.container) == class;
}

static bool is_sequence(const jibe_value *tested) {
    return tested->kind == JIBE_TUPLE || tested->kind == JIBE_LIST ||
           is_of_class(tested, JIBE_CONTAINER_LIST) || is_of_class(tested, JIBE_CONTAINER_DEQUE);
}

/* Gives an owned key and item, unless there are no more. */
static bool take_item(const jibe_value *whole, int64_t *cursor, jibe_value pair[2]) {
    pair[0] = pair[1] = jibe_none();
    if (whole->kind == JIBE_CONTAINER) {
        ASSERT_OK(jibe_container_next(whole->as.container, cursor, &pair[0], &pair[1]));
    } else if (*cursor < whole->count) {
        ASSERT_OK(jibe_value_copy(&whole->as.tuple.items[(*cursor)++], &pair[1]));
    } else {
        *cursor = -1;
    }
    return *cursor >= 0;
}

static bool items_match(const jibe_value *actual, const jibe_value *expected, bool approximately) {
    bool same = true;
    for (int64_t cursors[2] = {0}; same && cursors[0] >= 0;) {
        jibe_value got[2], wanted[2];
        same = take_item(actual, &cursors[0], got) == take_item(expected, &cursors[1], wanted);
        if (same && cursors[0] >= 0 && is_of_class(expected, JIBE_CONTAINER_SET)) {
            jibe_value_release(&wanted[1]);
            jibe_error_free(jibe_container_get(expected->as.container, got[1], &wanted[1]));
        }
        for (int i = 0; i < 2; i++) {
            same = same && case_values_match(&got[i], &wanted[i], approximately);
            jibe_value_release(&got[i]);
            jibe_value_release(&wanted[i]);
        }
    }
    return same;
}

bool case_values_match(const jibe_value *actual, const jibe_value *expected, bool approximately) {
    if (is_sequence(actual) && is_sequence(expected)) {
        return items_match(actual, expected, approximately);
    }
    if (actual->kind != expected->kind) {
        return false;
    }
    double narrow = approximately ? 1e-6 : 0;
    double wide = approximately ? 1e-13 : 0;
    switch (actual->kind) {
    case JIBE_NONE: return true;
    case JIBE_PY_BOOL: return actual->as.b == expected->as.b;
    case JIBE_PY_INT: return actual->as.i64 == expected->as.i64;
    case JIBE_F32: return floats_match(actual->as.f32, expected->as.f32, narrow);
    case JIBE_F64:
    case JIBE_PY_FLOAT: return floats_match(actual->as.f64, expected->as.f64, wide);
    case JIBE_C64:
        return floats_match(actual->as.c64[0], expected->as.c64[0], narrow) &&
               floats_match(actual->as.c64[1], expected->as.c64[1], narrow);
    case JIBE_C128:
    case JIBE_PY_COMPLEX:
        return floats_match(actual->as.c128[0], expected->as.c128[0], wide) &&
               floats_match(actual->as.c128[1], expected->as.c128[1], wide);
    case JIBE_STRING: return strcmp(actual->as.string, expected->as.string) == 0;
    case JIBE_DTYPE: return actual->as.dtype == expected->as.dtype;
    case JIBE_OP: return actual->as.op == expected->as.op;
    case JIBE_ARRAY: return arrays_match(actual->as.array, expected->as.array, approximately);
    case JIBE_TEXT: return same_literal(actual, expected);
    case JIBE_SLICE: return items_match(actual, expected, approximately);
    case JIBE_CONTAINER:
        return is_of_class(actual, jibe_container_get_class(expected->as.container)) &&
               items_match(actual, expected, approximately);
    default: return memcmp(&actual->as, &expected->as, jibe_dtype_size(actual->kind)) == 0;
    }
}
