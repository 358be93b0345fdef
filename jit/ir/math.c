#include "jit/ir/math.h"

#include <string.h>

const math_info math_functions[MATH_FUNCTION_COUNT] = {
#define MATH_ROW(name, operands, source) {#name, operands, source},
    MATH_FUNCTIONS(MATH_ROW)
#undef MATH_ROW
};

int math_find(const char *name) {
    for (int i = 0; i < MATH_FUNCTION_COUNT; i++) {
        if (strcmp(math_functions[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}
