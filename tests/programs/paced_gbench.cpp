/* A Google Benchmark program for the tests of `ab`. Its times are set by the name that it is copied
 * to, so that the verdicts are certain. */
#include <benchmark/benchmark.h>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace {

bool is_named(const char *part) {
    return std::strstr(program_invocation_short_name, part) != nullptr;
}

void take(benchmark::State &state, double seconds) {
    while (state.KeepRunning()) {
        state.SetIterationTime(seconds);
    }
}

void steady(benchmark::State &state) {
    take(state, 1e-3);
}

void changing(benchmark::State &state) {
    if (is_named("crashing")) {
        std::abort();
    }
    if (is_named("stuck")) {
        sleep(20);
    }
    if (is_named("broken")) {
        state.SkipWithError("broken on purpose");
    }
    take(state, is_named("slow") ? 1.04e-3 : 1e-3);
}

} // namespace

/* NOLINTBEGIN(cert-err58-cpp): this is how the library registers. */
BENCHMARK(steady)->UseManualTime()->Iterations(2);
BENCHMARK(changing)->Name("changing<float[2]>(a+b)")->Arg(8)->UseManualTime()->Iterations(2);
/* NOLINTEND(cert-err58-cpp) */

BENCHMARK_MAIN();
