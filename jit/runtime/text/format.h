/* What the files that format values share. */
#ifndef JIT_RUNTIME_TEXT_FORMAT_H
#define JIT_RUNTIME_TEXT_FORMAT_H

#include "jit/runtime/text/text.h"

/* [[fill]align][sign][z][#][0][width][grouping][.precision][type] */
typedef struct format_spec {
    uint32_t fill, type;
    char align, sign, grouping; /* 0 if not given */
    bool drops_zero_sign, is_alternate;
    int64_t width, precision; /* the precision is -1 if not given */
} format_spec;

#define PLAIN_SPEC ((format_spec){.fill = ' ', .precision = -1})

/* ---- spec.c ---- */

/* Reads digits, and gives -1 if there are none. With too many, it fails with `excess`. */
int64_t take_count(string_builder *out, const string_view *string, int64_t *position,
                   const char *excess);

/* False after a problem. `type_name` is that of the value to format. */
bool spec_read(string_builder *out, const string_view *spelled, const char *type_name,
               format_spec *spec);
void spec_refuse_type(string_builder *out, const format_spec *spec, const char *type_name);

/* Pads what was put from `start` on. With '=', the padding goes at `digits_start`. */
void spec_pad(string_builder *out, const format_spec *spec, int64_t start, int64_t digits_start);

/* ---- numeral.c ---- */

/* The spec's type is one of "bdoxX". Its precision is the least number of digits. */
void put_integer(string_builder *out, uint64_t magnitude, bool is_negative,
                 const format_spec *spec);

/* The same for a whole number of any size, in decimal. */
void put_whole_float(string_builder *out, double number, const format_spec *spec);

/* The spec's type is 0 or one of "eEfFgG%". With `is_float32`, 0 gives NumPy's digits. */
void put_float(string_builder *out, double number, bool is_float32, const format_spec *spec);
void put_complex(string_builder *out, double real, double imaginary, bool is_float32,
                 bool has_brackets, const format_spec *spec);

/* ---- operand.c ---- */

/* `\xe9`, `\u20ac` or `\U0001f600`. */
void put_escape(string_builder *out, uint32_t character);

/* `str`, `repr` or `ascii` of the operand, for 's', 'r' or 'a'. */
void put_converted(string_builder *out, const text_operand *operand, uint32_t conversion);

/* Fails with a message that has the name of the operand's type between two texts. */
void fail_for_type(string_builder *out, const char *before, const text_operand *operand,
                   const char *after);

/* NumPy's kind letter, or 0 if it is no number. */
char operand_letter(const text_operand *operand);
double operand_real(const text_operand *number);
void put_integer_operand(string_builder *out, const text_operand *integer, const format_spec *spec);

/* The character with that number, as for `%c`. */
void put_character_operand(string_builder *out, const text_operand *integer);

#endif
