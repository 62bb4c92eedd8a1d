/* Like `specialized`, but the list stays in registers. An insertion touches every slot but no
 * memory. */
#include "knn/register_list.cuh"
#include "knn/thread_search.cuh"

namespace wmk {

template <int CAPACITY>
struct list_in_registers {
    register_slots<CAPACITY> slots;
    int first_rank;

    __device__ list_in_registers(float * /*distances*/, int64_t * /*indices*/, uint64_t k)
        : first_rank(static_cast<int>(k) - CAPACITY) {
        slots.clear(first_rank);
    }

    __device__ float insert(float distance, int64_t index) {
        slots.insert(distance, static_cast<int>(index), -1, -1);
        return slots.distances[CAPACITY - 1];
    }

    __device__ void store(float *distances, int64_t *indices) const {
        slots.store(distances, indices, first_rank);
    }
};

} // namespace wmk

int wmk_knn_registers(const wmk_knn_job *job, wmk_stream stream) {
    return wmk::search_fixed<wmk::list_in_registers>(*job, stream);
}

int wmk_knn_registers_with(const wmk_knn_job *job, int threads, int group, wmk_stream stream) {
    return wmk::dispatch_equal<1, 4, 16>(static_cast<uint64_t>(group), [&](auto size) {
        return wmk::search_fixed<wmk::list_in_registers, decltype(size)::value>(*job, stream,
                                                                                threads);
    });
}
