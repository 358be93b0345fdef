/* The names of data types and exceptions. */
#include "jit/specialise/core/core.h"

#include <string.h>

const char *after_prefix(const char *path, const char *prefix) {
    return strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : NULL;
}

bool is_listed(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *found = words; length && (found = strstr(found, word)); found += length) {
        if ((found == words || found[-1] == ' ') && (found[length] == ' ' || !found[length])) {
            return true;
        }
    }
    return false;
}

bool exception_named(const char *dotted_name, jibe_error_kind *kind) {
    for (*kind = JIBE_ERROR_INDEX; dotted_name && *kind <= JIBE_ERROR_IO; ++*kind) {
        if (strcmp(dotted_name + 1, jibe_error_kind_name(*kind)) == 0) {
            return true;
        }
    }
    return false;
}

int dtype_spelled(const char *name) {
    static const char *const spellings[] = {
        [JIBE_BOOL] = "bool bool_ boolean b1 b8 ?",
        [JIBE_I8] = "int8 byte i1",
        [JIBE_I16] = "int16 short i2 i16",
        [JIBE_I32] = "int32 intc i4 i32",
        [JIBE_I64] = "int64 int_ intp long longlong int i8 i64",
        [JIBE_U8] = "uint8 ubyte u1",
        [JIBE_U16] = "uint16 ushort u2 u16",
        [JIBE_U32] = "uint32 uintc u4 u32",
        [JIBE_U64] = "uint64 uint uintp ulong ulonglong u8 u64",
        [JIBE_F32] = "float32 single f4 f32",
        [JIBE_F64] = "float64 double float f8 f64",
        [JIBE_C64] = "complex64 csingle c8 c64",
        [JIBE_C128] = "complex128 cdouble complex c16 c128",
    };
    for (int dtype = 0; name && dtype < JIBE_DTYPE_COUNT; dtype++) {
        if (is_listed(spellings[dtype], name)) {
            return dtype;
        }
    }
    return -1;
}

int dtype_if_named(const value *name) {
    if (name->kind == VALUE_DTYPE) {
        return (int)name->dtype;
    }
    if (name->kind == VALUE_STRING) {
        return dtype_spelled(name->text + (name->text[0] == '<' || name->text[0] == '='));
    }
    return name->kind == VALUE_LIBRARY ? dtype_spelled(after_prefix(name->text, "builtins.")) : -1;
}

jibe_dtype dtype_named(typer *self, const value *name) {
    int dtype = dtype_if_named(name);
    if (dtype < 0) {
        refuse(self, "%s is not a data type that kernels support",
               name->kind == VALUE_STRING ? name->text : value_describe(self, name));
    }
    return (jibe_dtype)dtype;
}
