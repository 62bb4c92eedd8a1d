/* Runs a kernel's threads on one CPU thread, as coroutines, one block after another.
 *
 * Each lane runs until it waits for its warp, and each warp until it waits for its block. Odd
 * blocks run them in reverse. Threads are therefore as far apart as their barriers allow, which
 * exposes a missing one. */
#pragma once

#include <array>
#include <cstddef>
#include <functional>

struct dim3 {
    unsigned x;
};

inline dim3 threadIdx;
inline dim3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;

namespace emulator {

constexpr unsigned LANES = 32;
constexpr unsigned char UNINITIALIZED = 0x7B;

inline bool launch_failed;

void run_grid(unsigned blocks, unsigned threads, size_t shared_bytes,
              const std::function<void()> &kernel);

void *dynamic_shared_memory();

/* Threads that have returned count as arrived. */
void wait_for_block();

/* Waits for the whole warp, and returns what each lane gave. The result lasts until the lane's next
 * call but one. */
using lane_value = std::array<unsigned char, 48>;
const std::array<lane_value, LANES> &exchange(const void *value, size_t bytes);

/* An asynchronous copy spoils its target at once, and is made only when the thread waits for it. */
void start_copy(void *target, const void *source, size_t bytes);
void commit_copies();
void wait_for_copies(size_t groups_left);

} // namespace emulator
