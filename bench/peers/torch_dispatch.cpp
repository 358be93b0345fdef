// Prints the seconds that PyTorch's C++ dispatcher takes to call, and to find, an operator that
// takes three tensors and does next to nothing. Autograd is off, so each call dispatches once.
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/zeros.h>
#include <torch/library.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr int64_t element_count = 8;

int64_t length(const at::Tensor &, const at::Tensor &, const at::Tensor &last) {
    return last.numel();
}

// `step` says whether its result was right.
template <typename Step> void measure(const char *name, Step step) {
    using clock = std::chrono::steady_clock;
    constexpr int turns = 200, repeats = 30000;
    auto best = std::chrono::duration<double>::max();
    for (int turn = 0; turn < turns; turn++) {
        auto start = clock::now();
        for (int i = 0; i < repeats; i++) {
            if (!step()) {
                std::fprintf(stderr, "%s: wrong result\n", name);
                std::exit(EXIT_FAILURE);
            }
        }
        best = std::min<decltype(best)>(best, clock::now() - start);
    }
    std::printf("%s %g\n", name, best.count() / repeats);
}

} // namespace

TORCH_LIBRARY(bench, library) {
    library.def("length(Tensor a, Tensor b, Tensor c) -> int");
    library.impl("length", c10::DispatchKey::CPU, TORCH_FN(length));
}

int main() {
    c10::InferenceMode inference;
    auto find = [] { return c10::Dispatcher::singleton().findSchemaOrThrow("bench::length", ""); };
    const auto handle = find();
    const auto typed = handle.typed<decltype(length)>();
    const at::Tensor a = at::zeros(element_count), b = a.clone(), c = a.clone();
    c10::Stack stack;

    measure("typed", [&] { return typed.call(a, b, c) == element_count; });
    measure("boxed", [&] {
        torch::jit::push(stack, a, b, c);
        handle.callBoxed(stack);
        return torch::jit::pop(stack).toInt() == element_count;
    });
    measure("lookup", [&] { return find() == handle; });
}
