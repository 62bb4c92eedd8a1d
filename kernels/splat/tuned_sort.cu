/* One block per tile sorts the tile's keys in shared memory. A longer list is sorted in runs, which
 * are then merged in global memory. */
#include "splat/block_sort.cuh"
#include "splat/tuned.cuh"

namespace wmk {

constexpr uint32_t RUN_KEYS = SORT_THREADS * MAX_THREAD_KEYS;

/* Merges the runs before and from `middle`. Each thread searches for where its share of the result
 * starts in both, and merges that share serially. */
__device__ inline void merge_runs(const uint64_t *source, uint64_t *target, uint32_t middle,
                                  uint32_t end) {
    auto share = static_cast<uint32_t>(ceil_div(end, SORT_THREADS));
    uint32_t first = min_of(threadIdx.x * share, end);
    uint32_t left = max_of(first, end - middle) - (end - middle);
    for (uint32_t high = min_of(first, middle); left < high;) {
        uint32_t tried = left + (high - left) / 2;
        bool is_taken = source[tried] < source[middle + (first - 1 - tried)];
        left = is_taken ? tried + 1 : left;
        high = is_taken ? high : tried;
    }
    uint32_t right = middle + (first - left);
    for (uint32_t i = first; i < min_of(first + share, end); i++) {
        bool takes_left = right == end || (left < middle && source[left] < source[right]);
        target[i] = source[takes_left ? left++ : right++];
    }
}

/* The runs start in whichever array makes the last merge end in `keys`. */
__device__ inline void sort_long_list(uint64_t *keys, uint64_t *spare, uint32_t count,
                                      sort_storage &storage) {
    int merges = 32 - __clz(static_cast<int>((count - 1) / RUN_KEYS));
    for (uint32_t first = 0; first < count; first += RUN_KEYS) {
        sort_run<MAX_THREAD_KEYS>(keys + first, (merges % 2 == 0 ? keys : spare) + first,
                                  min_of(count - first, RUN_KEYS), storage);
        __syncthreads();
    }
    for (uint64_t run = RUN_KEYS; merges > 0; merges--, run *= 2) {
        for (uint64_t first = 0; first < count; first += 2 * run) {
            merge_runs((merges % 2 == 0 ? keys : spare) + first,
                       (merges % 2 == 0 ? spare : keys) + first, min_of(count - first, run),
                       min_of(count - first, 2 * run));
        }
        __syncthreads();
    }
}

__global__ void __launch_bounds__(SORT_THREADS, 8) sort_by_depth(tile_lists lists) {
    __shared__ sort_storage storage;
    uint2 range = lists.range_of(blockIdx.x);
    uint32_t count = range.y - range.x;
    if (!lists.fit() || count < 2) {
        return;
    }
    uint64_t *keys = lists.keys + range.x;
    if (count <= SORT_THREADS) {
        sort_by_ranks(keys, count, storage);
    } else if (count <= 3 * SORT_THREADS) {
        sort_run<3>(keys, keys, count, storage);
    } else if (count <= 5 * SORT_THREADS) {
        sort_run<5>(keys, keys, count, storage);
    } else if (count <= 9 * SORT_THREADS) {
        sort_run<9>(keys, keys, count, storage);
    } else {
        sort_long_list(keys, lists.spare_keys + range.x, count, storage);
    }
}

int sort_tiles(const tile_lists &lists, cudaStream_t stream) {
    sort_by_depth<<<lists.tiles, SORT_THREADS, 0, stream>>>(lists);
    return cudaGetLastError();
}

} // namespace wmk
