#include "threads.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ucontext.h>
#include <vector>

namespace emulator {
namespace {

constexpr unsigned MAX_THREADS = 1024;
constexpr size_t STACK_BYTES = 1 << 16;

enum class state { ready, waits_for_warp, waits_for_block, returned };

struct copy {
    void *target;
    const void *source;
    size_t bytes;
};

/* For __builtin_setjmp. swapcontext would make a system call at each switch. */
using registers = void *[5];

struct thread {
    registers saved;
    std::vector<char> stack;
    state now;
    unsigned exchanges;
    std::vector<copy> uncommitted;
    std::vector<std::vector<copy>> committed;
};

std::array<thread, MAX_THREADS> threads;
std::array<std::array<lane_value, LANES>, 2 * MAX_THREADS / LANES> lane_values;
std::vector<unsigned char> shared_memory;
registers scheduler;
const std::function<void()> *running_kernel;

void require(bool condition, const char *fault) {
    if (!condition) {
        fprintf(stderr, "block %u, thread %u: %s\n", blockIdx.x, threadIdx.x, fault);
        abort();
    }
}

[[gnu::noinline]] void jump(registers &to) {
    __builtin_longjmp(to, 1);
}

[[gnu::noinline]] void switch_context(registers &from, registers &to) {
    if (__builtin_setjmp(from) == 0) {
        jump(to);
    }
}

void yield(state next) {
    threads[threadIdx.x].now = next;
    switch_context(threads[threadIdx.x].saved, scheduler);
}

/* A coroutine serves one block after another. */
void run_thread() {
    for (;;) {
        yield(state::returned);
        (*running_kernel)();
    }
}

void start(thread &each) {
    each.stack.resize(STACK_BYTES);
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {each.stack.data(), 0, STACK_BYTES};
    makecontext(&context, run_thread, 0);
    if (__builtin_setjmp(scheduler) == 0) {
        setcontext(&context);
    }
}

void reset(thread &each) {
    if (each.stack.empty()) {
        start(each);
    }
    each.now = state::ready;
    each.exchanges = 0;
    each.uncommitted.clear();
    each.committed.clear();
}

unsigned in_order(unsigned i, unsigned count) {
    return blockIdx.x % 2 == 0 ? i : count - 1 - i;
}

/* Returns whether any lane waits for the block. */
bool run_warp(unsigned first) {
    unsigned lanes = std::min(LANES, blockDim.x - first);
    auto count = [&](state wanted) {
        return std::count_if(&threads[first], &threads[first] + lanes,
                             [&](const thread &each) { return each.now == wanted; });
    };
    do {
        for (unsigned i = 0; i < lanes; i++) {
            threadIdx.x = first + in_order(i, lanes);
            if (threads[threadIdx.x].now != state::returned) {
                switch_context(scheduler, threads[threadIdx.x].saved);
            }
        }
    } while (count(state::waits_for_warp) == LANES);
    require(count(state::waits_for_warp) == 0, "only some lanes reached a warp-level function");
    return count(state::waits_for_block) > 0;
}

} // namespace

void run_grid(unsigned blocks, unsigned thread_count, size_t shared_bytes,
              const std::function<void()> &kernel) {
    if (blocks == 0 || thread_count == 0 || thread_count > MAX_THREADS) {
        launch_failed = true;
        return;
    }
    running_kernel = &kernel;
    gridDim = {blocks};
    blockDim = {thread_count};
    unsigned warps = (thread_count + LANES - 1) / LANES;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        shared_memory = std::vector<unsigned char>(shared_bytes, UNINITIALIZED);
        for (threadIdx.x = 0; threadIdx.x < thread_count; threadIdx.x++) {
            reset(threads[threadIdx.x]);
        }
        for (bool waits = true; waits;) {
            waits = false;
            for (unsigned i = 0; i < warps; i++) {
                waits |= run_warp(LANES * in_order(i, warps));
            }
        }
    }
}

void *dynamic_shared_memory() {
    return shared_memory.data();
}

void wait_for_block() {
    yield(state::waits_for_block);
}

const std::array<lane_value, LANES> &exchange(const void *value, size_t bytes) {
    auto &values = lane_values[threadIdx.x / LANES * 2 + threads[threadIdx.x].exchanges++ % 2];
    memcpy(&values[threadIdx.x % LANES], value, bytes);
    yield(state::waits_for_warp);
    return values;
}

void start_copy(void *target, const void *source, size_t bytes) {
    require((reinterpret_cast<size_t>(target) | reinterpret_cast<size_t>(source)) % bytes == 0,
            "an asynchronous copy is misaligned");
    memset(target, UNINITIALIZED, bytes);
    threads[threadIdx.x].uncommitted.push_back({target, source, bytes});
}

void commit_copies() {
    thread &own = threads[threadIdx.x];
    own.committed.emplace_back().swap(own.uncommitted);
}

void wait_for_copies(size_t groups_left) {
    auto &groups = threads[threadIdx.x].committed;
    for (; groups.size() > groups_left; groups.erase(groups.begin())) {
        for (const copy &each : groups.front()) {
            memcpy(each.target, each.source, each.bytes);
        }
    }
}

} // namespace emulator
