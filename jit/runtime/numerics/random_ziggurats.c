/* Works the ziggurats out on first use. Each width becomes a factor of the numbers drawn, so a
 * stream depends on the precision and the order of the operations here. */
#include "jit/runtime/numerics/random_engines.h"

#include <math.h>
#include <pthread.h>

/* The C library has these, but declares them only to some compilers. */
#ifdef __SIZEOF_FLOAT128__
__extension__ typedef __float128 quad;
#else
typedef long double quad;
#endif
quad quad_exp(quad power) __asm__("expf128");
quad quad_log(quad number) __asm__("logf128");

ziggurats random_layers;

static double bell(double position) {
    return exp(-position * position / 2);
}

static void build_for_sfc64(double *widths, double *heights) {
    double area = NORMAL_TAIL * bell(NORMAL_TAIL) + sqrt(M_PI / 2) * erfc(NORMAL_TAIL * M_SQRT1_2);
    heights[1] = bell(NORMAL_TAIL);
    widths[0] = area / heights[1];
    widths[1] = NORMAL_TAIL;
    for (int i = 2; i < LAYERS; i++) {
        heights[i] = heights[i - 1] + area / widths[i - 1];
        widths[i] = sqrt(-2 * log(heights[i]));
    }
    heights[LAYERS] = 1;
}

/* Given each layer's scale, for integers below `limit`. */
static void finish(ziggurat *layers, double limit) {
    layers->height[0] = 1;
    layers->inner[0] = (uint64_t)(layers->scale[LAYERS - 1] / layers->scale[0] * limit);
    for (int i = 2; i < LAYERS; i++) {
        layers->inner[i] = (uint64_t)(layers->scale[i - 1] / layers->scale[i] * limit);
    }
}

/* NumPy's widths are those that double precision gives from this area, with one height
 * rounded the other way. */
static void build_normal(ziggurat *layers) {
    enum { ODD_LAYER = 38 };
    const double area = 0.004928673233974652;
    double width = NORMAL_TAIL;
    layers->scale[0] = area / bell(width) * 0x1p-52;
    for (int i = LAYERS - 1; i > 0; i--) {
        layers->scale[i] = width * 0x1p-52;
        layers->height[i] = i == ODD_LAYER ? nextafter(bell(width), 1) : bell(width);
        width = i > 1 ? sqrt(-2 * log(area / width + layers->height[i])) : 0;
    }
    finish(layers, 0x1p52);
}

/* NumPy's widths are the exact ones, rounded. */
static void build_exponential(ziggurat *layers) {
    quad width = 7 + ((quad)697117470131049 + (quad)7140446280481 / 1e13) / 1e15;
    quad height = quad_exp(-width), area = (width + 1) * height;
    layers->scale[0] = (double)(width + 1) * 0x1p-53;
    for (int i = LAYERS - 1; i > 0; i--) {
        layers->scale[i] = (double)width * 0x1p-53;
        layers->height[i] = (double)height;
        height += area / width;
        width = -quad_log(height);
    }
    finish(layers, 0x1p53);
}

static void build_all(void) {
    build_for_sfc64(random_layers.widths, random_layers.heights);
    build_normal(&random_layers.normal);
    build_exponential(&random_layers.exponential);
    atomic_store_explicit(&random_layers.are_built, true, memory_order_release);
}

void ziggurats_build(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, build_all);
}
