#include "jit/runtime/numerics/fft/provider.h"
#include "jit/runtime/numerics/numerics.h"
#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"
#include "jit/support/own_directory.h"

#include <dlfcn.h>
#include <stdio.h>

#define PROVIDER_FILE "jibe_fft.so"

typedef bool (*fft_runner)(const fft_job *job);

/* It lies beside this code, or else on the program's search path. A failure is not remembered. */
static jibe_error *open_provider(fft_runner *found) {
    char directory[PATH_MAX], path[PATH_MAX + sizeof PROVIDER_FILE];
    void *library = NULL;
    if (own_directory(directory)) {
        (void)snprintf(path, sizeof path, "%s/" PROVIDER_FILE, directory);
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    library = library ? library : dlopen(PROVIDER_FILE, RTLD_NOW | RTLD_LOCAL);
    *found = library ? (fft_runner)dlsym(library, "jibe_fft_run_1") : NULL;
    if (!*found) {
        return jibe_error_new(JIBE_ERROR_IMPORT,
                              "np.fft needs " PROVIDER_FILE ", which belongs beside libjibe or the "
                              "library that `jibe build` made (%s)",
                              dlerror()); /* NOLINT(concurrency-mt-unsafe): per thread in glibc */
    }
    return NULL;
}

jibe_error *jibe_rt_fourier_transform(const jibe_value *args) {
    static _Atomic fft_runner known;
    fft_runner run = known;
    if (!run) {
        TRY(open_provider(&run));
        known = run;
    }
    const jibe_array *input = args[0].as.array, *output = args[1].as.array;
    bool has_real_input = kind_letter(input->dtype) == 'f';
    fft_job job = {
        .input = input->data,
        .output = output->data,
        .outer = (size_t)input->shape[0],
        .length = (size_t)(has_real_input ? input : output)->shape[1],
        .inner = (size_t)input->shape[2],
        .scale = args[3].as.f64,
        .is_single = input->dtype == JIBE_F32 || input->dtype == JIBE_C64,
        .is_forward = args[2].as.b,
        .has_real_input = has_real_input,
        .has_real_output = kind_letter(output->dtype) == 'f',
    };
    return run(&job) ? NULL : error_out_of_memory();
}
