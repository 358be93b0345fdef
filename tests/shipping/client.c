/* A user's program, in what C and C++ have in common. */
#include <jibe/jibe.h>

#include <stdio.h>

int main(void) {
    jibe_op *square;
    jibe_value x = jibe_f64(1.5), result;
    if (jibe_op_find("std::square", &square) || jibe_call(square, &x, 1, &result)) {
        return 1;
    }
    printf("%g\n", result.as.f64);
}
