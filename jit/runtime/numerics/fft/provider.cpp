#include "jit/runtime/numerics/fft/provider.h"

/* Its own cache of plans has a lock, which a fork could copy while another thread holds it. */
#define POCKETFFT_CACHE_SIZE 0
#define POCKETFFT_NO_MULTITHREADING
#include <pocketfft_hdronly.h>

#include <atomic>

namespace {

/* Making a plan takes about as long as running it, so recent ones of modest size are kept. A thread
 * owns an entry from taking it out until putting it back. */
template <typename Plan> std::shared_ptr<Plan> recent_plan(size_t length) {
    constexpr size_t slot_count = 7, longest_kept = 1 << 16;
    static std::atomic<std::shared_ptr<Plan> *> slots[slot_count];
    if (length > longest_kept) {
        return std::make_shared<Plan>(length);
    }
    auto &slot = slots[length * 0x9E3779B1 / 65536 % slot_count];
    std::unique_ptr<std::shared_ptr<Plan>> entry(slot.exchange(nullptr));
    if (!entry || (*entry)->length() != length) {
        entry.reset(new std::shared_ptr<Plan>(std::make_shared<Plan>(length)));
    }
    std::shared_ptr<Plan> plan = *entry;
    delete slot.exchange(entry.release());
    return plan;
}

} // namespace

namespace pocketfft::detail {

#define KEEP_PLANS(Plan)                                        \
    template <> std::shared_ptr<Plan> get_plan(size_t length) { \
        return recent_plan<Plan>(length);                       \
    }
KEEP_PLANS(pocketfft_c<float>)
KEEP_PLANS(pocketfft_c<double>)
KEEP_PLANS(pocketfft_r<float>)
KEEP_PLANS(pocketfft_r<double>)

} // namespace pocketfft::detail

namespace {

template <typename Element> pocketfft::stride_t strides(const fft_job &job, size_t length) {
    auto step = static_cast<ptrdiff_t>(job.inner * sizeof(Element));
    return {step * static_cast<ptrdiff_t>(length), step, sizeof(Element)};
}

template <typename Real> void run(const fft_job &job) {
    using Complex = std::complex<Real>;
    const pocketfft::shape_t shape = {job.outer, job.length, job.inner};
    const size_t axis = 1, half = job.length / 2 + 1;
    auto scale = static_cast<Real>(job.scale);
    if (job.has_real_input) {
        pocketfft::r2c(shape, strides<Real>(job, job.length), strides<Complex>(job, half), axis,
                       job.is_forward, static_cast<const Real *>(job.input),
                       static_cast<Complex *>(job.output), scale);
    } else if (job.has_real_output) {
        pocketfft::c2r(shape, strides<Complex>(job, half), strides<Real>(job, job.length), axis,
                       job.is_forward, static_cast<const Complex *>(job.input),
                       static_cast<Real *>(job.output), scale);
    } else {
        auto both = strides<Complex>(job, job.length);
        pocketfft::c2c(shape, both, both, {axis}, job.is_forward,
                       static_cast<const Complex *>(job.input), static_cast<Complex *>(job.output),
                       scale);
    }
}

} // namespace

/* The operators have checked the shapes, so only an allocation can throw. */
bool jibe_fft_run_1(const fft_job *job) {
    try {
        job->is_single ? run<float>(*job) : run<double>(*job);
        return true;
    } catch (...) {
        return false;
    }
}
