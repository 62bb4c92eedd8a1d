/* One warp per query traverses the tree, nearest box first, and stops when no box is nearer than
 * its k-th best. The kernel is bound by the latency of dependent loads and shuffles, which it hides
 * with many resident warps. */
#include "knn/buffered_list.cuh"
#include "knn/tree_search.cuh"

namespace wmk {

constexpr int TRAVERSAL_WARPS = 4;
constexpr int TRAVERSAL_THREADS = TRAVERSAL_WARPS * WARP_SIZE;

template <int NORM, class List>
struct tree_traversal {
    const box_tree &tree;
    uint32_t cloud;
    const float4 *points;
    uint32_t point_count;
    float4 query;
    List &best;

    __device__ float4 point_at(uint32_t position) const {
        return position < point_count ? points[position] : float4{INFINITY, 0, 0, 0};
    }

    /* A distance's bits sort as it does. Boxes overlap, so above the leaves, those that hold the
     * query come first, by the distance of their centers. The others' keys start from OUTSIDE. */
    template <uint32_t OUTSIDE>
    __device__ uint32_t key_of(const box &bounds) const {
        float distance = distance_between<NORM>({query, query}, bounds);
        float to_center = distance_between<NORM>(query, center_of(bounds));
        return OUTSIDE != 0 && distance == 0 ? __float_as_uint(to_center) & ~OUTSIDE
                                             : __float_as_uint(distance) | OUTSIDE;
    }

    /* A box above the branches may be mostly empty, so that its center says little. If several hold
     * the query, each gets the key of the nearest of its children's middle points. */
    template <int LEVEL>
    __device__ uint32_t key_by_samples(uint32_t first, uint32_t key, bool holds_query) const {
        constexpr uint32_t CHILD_POINTS = 1U << (5 * LEVEL);
        unsigned holders = __ballot_sync(FULL_MASK, holds_query);
        for (holders = __popc(holders) > 1 ? holders : 0; holders != 0; holders &= holders - 1) {
            int lane = __ffs(static_cast<int>(holders)) - 1;
            uint32_t child = (first + lane) * WARP_SIZE + lane_index();
            float distance =
                distance_between<NORM>(query, point_at(child * CHILD_POINTS + CHILD_POINTS / 2));
            uint32_t nearest = warp_min(__float_as_uint(fminf(distance, INFINITY)));
            key = lane == lane_index() ? nearest : key;
        }
        return key;
    }

    /* Calls visit(lane, key) in the order of the keys, while their distance is below the bound. */
    template <uint32_t OUTSIDE, class Visit>
    __device__ void nearest_first(uint32_t key, Visit visit) {
        for (uint32_t nearest = warp_min(key);
             max_of(nearest, OUTSIDE) - OUTSIDE < __float_as_uint(best.bound);) {
            int lane = first_lane(key == nearest);
            key = lane == lane_index() ? UINT32_MAX : key;
            uint32_t next = warp_min(key);
            visit(lane, nearest);
            nearest = next;
        }
    }

    __device__ void visit_points(uint32_t first) {
        float4 point = point_at(first + lane_index());
        float distance = distance_between<NORM>(query, point);
        if constexpr (std::is_same_v<List, buffered_list>) {
            best.insert_candidates(distance, [&](int /*own*/) { return __float_as_int(point.w); });
        } else {
            nearest_first<0>(__float_as_uint(distance), [&](int lane, uint32_t key) {
                best.insert(__uint_as_float(key),
                            __shfl_sync(FULL_MASK, __float_as_int(point.w), lane));
                best.update_bound();
            });
        }
    }

    template <int LEVEL>
    __device__ void visit_boxes(uint32_t first) {
        constexpr uint32_t OUTSIDE = LEVEL > 0 ? 0x80000000 : 0;
        uint32_t mine = first + lane_index();
        uint32_t key = mine < tree.counts[LEVEL] ? key_of<OUTSIDE>(tree.box_at<LEVEL>(cloud, mine))
                                                 : UINT32_MAX;
        if constexpr (LEVEL > 1) {
            key = key_by_samples<LEVEL>(first, key, key < OUTSIDE);
        }
        nearest_first<OUTSIDE>(key, [&](int lane, uint32_t /*key*/) {
            if constexpr (LEVEL == 0) {
                visit_points((first + lane) * WARP_SIZE);
            } else {
                visit_boxes<LEVEL - 1>((first + lane) * WARP_SIZE);
            }
        });
    }
};

/* TOP is the level that the search starts from. */
template <int NORM, int TOP, class List>
__device__ void search_query(const wmk_knn_job &job, const box_tree &tree, uint32_t cloud,
                             uint64_t position, List &best) {
    tree_query query(job, tree, cloud, position);
    tree_traversal<NORM, List> traversal = {
        tree,
        cloud,
        tree.points + cloud * job.points,
        static_cast<uint32_t>(valid_rows(job.point_lengths, cloud, job.points)),
        query.point,
        best};
    for (uint32_t first = 0; query.is_valid && first < tree.counts[TOP]; first += WARP_SIZE) {
        traversal.template visit_boxes<TOP>(first);
    }
    best.store(job.distances + query.row * job.k, job.indices + query.row * job.k, job.k);
}

/* Buffers with no keys are in shared memory. */
template <int NORM, int TOP, class List>
__global__ void __launch_bounds__(TRAVERSAL_THREADS)
    knn_by_tree(wmk_knn_job job, const __grid_constant__ box_tree tree, uint32_t cloud_blocks,
                list_buffers buffers) {
    extern __shared__ float4 shared_memory[];
    uint32_t cloud = blockIdx.x / cloud_blocks;
    uint64_t position =
        (uint64_t{blockIdx.x % cloud_blocks} * blockDim.x + threadIdx.x) / WARP_SIZE;
    if (position >= job.queries) {
        return;
    }
    bool is_shared = buffers.keys == nullptr;
    buffers.keys = is_shared ? reinterpret_cast<uint64_t *>(shared_memory) : buffers.keys;
    List best;
    clear_list(best, job.k, buffers, is_shared ? warp_in_block() : cloud * job.queries + position);
    search_query<NORM, TOP>(job, tree, cloud, position, best);
}

/* Only the GPU knows how many packets are left, so the warps loop over their queries. */
template <int NORM, int SLOTS>
__global__ void __launch_bounds__(TRAVERSAL_THREADS)
    knn_finish_packets(wmk_knn_job job, const __grid_constant__ box_tree tree,
                       unfinished_packets unfinished) {
    for (uint64_t i = thread_index() / WARP_SIZE; i < uint64_t{*unfinished.count} * WARP_SIZE;
         i += uint64_t{gridDim.x} * TRAVERSAL_WARPS) {
        uint2 packet = unfinished.packets[i / WARP_SIZE];
        uint64_t position = uint64_t{packet.y} * WARP_SIZE + i % WARP_SIZE;
        if (position < job.queries) {
            warp_list<SLOTS> best;
            best.clear(job.k);
            search_query<NORM, TREE_LEVELS - 1>(job, tree, packet.x, position, best);
        }
    }
}

int finish_packets(const wmk_knn_job &job, const box_tree &tree,
                   const unfinished_packets &unfinished, cudaStream_t stream) {
    int multiprocessors = 0;
    WMK_TRY(device_attribute(cudaDevAttrMultiProcessorCount, multiprocessors));
    return dispatch_at_least<1, 2, 3>(ceil_div(job.k, WARP_SIZE), [&](auto slots) {
        constexpr int SLOTS = decltype(slots)::value;
        auto *kernel = job.norm == 2 ? knn_finish_packets<2, SLOTS> : knn_finish_packets<1, SLOTS>;
        kernel<<<32 * multiprocessors, TRAVERSAL_THREADS, 0, stream>>>(job, tree, unfinished);
        return static_cast<int>(cudaGetLastError());
    });
}

template <int TOP, class List>
static int launch_with(const wmk_knn_job &job, const box_tree &tree, const list_buffers &buffers,
                       unsigned warps, size_t shared_bytes, cudaStream_t stream) {
    auto *kernel = job.norm == 2 ? knn_by_tree<2, TOP, List> : knn_by_tree<1, TOP, List>;
    unsigned cloud_blocks = blocks_for(job.queries, warps);
    kernel<<<blocks_for(job.batch * cloud_blocks, 1), warps * WARP_SIZE, shared_bytes, stream>>>(
        job, tree, cloud_blocks, buffers);
    return cudaGetLastError();
}

int search_by_warp(const wmk_knn_job &job, const box_tree &tree, scratch_allocator &scratch,
                   bool launch, cudaStream_t stream) {
    if (job.k <= WARP_SIZE) {
        return dispatch_equal<1, 2, 3>(tree.top_level(), [&](auto level) {
            constexpr int TOP = decltype(level)::value;
            return launch
                       ? launch_with<TOP, warp_list<1>>(job, tree, {}, TRAVERSAL_WARPS, 0, stream)
                       : 0;
        });
    }
    list_buffers buffers = list_buffers::for_job(job);
    size_t list_bytes = buffers.capacity * sizeof *buffers.keys;
    if (!buffers.fit_in_shared_memory()) {
        buffers.keys = scratch.allocate<uint64_t>(job.batch * job.queries * buffers.capacity);
        list_bytes = 0;
    }
    unsigned warps = list_bytes > 4096 ? 1 : TRAVERSAL_WARPS;
    return launch ? launch_with<TREE_LEVELS - 1, buffered_list>(job, tree, buffers, warps,
                                                                warps * list_bytes, stream)
                  : 0;
}

} // namespace wmk
