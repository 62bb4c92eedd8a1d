/* A warp traverses the tree for a packet of 32 queries that are adjacent along the curve. Each lane
 * has one query, and its k best in registers. The lanes share the traversal and each leaf's load,
 * and the kernel is bound by instruction issue, mostly for insertions.
 *
 * Boxes overlap, so a depth-first traversal often starts in the wrong one, and inserts points that
 * it then replaces. The packet takes the boxes of all levels in one order, from its center outward.
 *
 * An insertion takes as long for one lane as for all. So each lane only marks its candidates in a
 * group of 32 points, and the lanes insert once one of them has many, or several groups are
 * waiting.
 *
 * Queries that are far apart share nothing. Their packet is given up after a number of steps, and
 * left to one warp per query. */
#include "knn/box_queue.cuh"
#include "knn/tree_search.cuh"

#include <algorithm>

namespace wmk {

constexpr int PACKET_WARPS = 2;
constexpr int WAITING_GROUPS = 4;

/* In tests of a box. A leaf counts for about as many as it takes time. */
constexpr int LEAF_STEPS = 8;

struct alignas(sizeof(float4)) point_group {
    float x[WARP_SIZE];
    float y[WARP_SIZE];
    float z[WARP_SIZE];
    int indices[WARP_SIZE];
    unsigned candidates[WARP_SIZE]; /* per lane, with the first point in the highest bit */

    __device__ void set(int i, float4 point) {
        x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
        indices[i] = __float_as_int(point.w);
    }

    __device__ float4 at(int i) const {
        return {x[i], y[i], z[i], __int_as_float(indices[i])};
    }
};

template <int SLOTS>
union packet_memory {
    struct {
        point_group groups[WAITING_GROUPS + 1]; /* the tested ones, and then one that is filling */
        queue_memory keys;
    } search;
    uint32_t results[WARP_SIZE][SLOTS + 1]; /* [lane][slot] */
};

template <int NORM, int SLOTS>
struct packet_traversal {
    const box_tree &tree;
    point_group *groups;
    uint32_t cloud;
    const float4 *points;
    uint32_t point_count;
    int steps_left;
    float4 query;
    box packet;

    register_slots<SLOTS> best;
    float bound;         /* 0 for a lane with no query */
    float max_bound;     /* in the warp */
    int tested;          /* groups */
    int untested;        /* points */
    unsigned own_groups; /* those with candidates for this lane */
    int own_candidates;

    __device__ void insert_candidates() {
        unsigned candidates = 0;
        const point_group *group = groups;
        for (unsigned left = warp_max(own_candidates); left > 0; left--) {
            if (candidates == 0 && own_groups != 0) {
                group = groups + __ffs(static_cast<int>(own_groups)) - 1;
                own_groups &= own_groups - 1;
                candidates = group->candidates[lane_index()];
            }
            int i = __clz(static_cast<int>(candidates)) % WARP_SIZE;
            float4 point = group->at(i);
            float distance = distance_between<NORM>(query, point);
            best.insert(candidates != 0 ? distance : INFINITY, __float_as_int(point.w), -1, 0);
            candidates &= ~(0x80000000U >> i);
        }
        bound = fminf(bound, best.distances[SLOTS - 1]);
        max_bound = farthest_in_warp(bound);
        __syncwarp();
        groups[0].set(lane_index(), groups[tested].at(lane_index()));
        tested = 0;
        own_candidates = 0;
        __syncwarp();
    }

    /* A sum that starts at minus the bound ends with the answer in its sign. It rounds differently
     * from the distance, so the bound has a margin. */
    __device__ void mark_candidates() {
        __syncwarp();
        point_group &group = groups[tested];
        float start = -fmaf(bound, 1 + 0x1p-20F, bound > 0 ? 0x1p-140F : 0);
        unsigned candidates = 0;
#pragma unroll
        for (int i = 0; i < WARP_SIZE; i++) {
            float sum = add_differences<NORM>(start, query.x - group.x[i], query.y - group.y[i],
                                              query.z - group.z[i]);
            candidates = __funnelshift_l(__float_as_uint(sum), candidates, 1);
        }
        candidates = bound > 0 ? candidates : 0;
        group.candidates[lane_index()] = candidates;
        own_groups |= candidates != 0 ? 1U << tested : 0;
        own_candidates += __popc(candidates);
        tested++;
        untested -= WARP_SIZE;
    }

    /* About half of the leaves' points are too far from the packet for any lane. */
    __device__ void visit_points(uint32_t first) {
        uint32_t mine = first + lane_index();
        float4 point = mine < point_count ? points[mine] : float4{INFINITY, 0, 0, 0};
        bool is_near = distance_between<NORM>(packet, {point, point}) < max_bound;
        unsigned near_lanes = __ballot_sync(FULL_MASK, is_near);
        if (is_near) {
            unsigned i = untested + __popc(near_lanes & lanemask_lt());
            groups[tested + i / WARP_SIZE].set(static_cast<int>(i % WARP_SIZE), point);
        }
        untested += __popc(near_lanes);
        steps_left -= LEAF_STEPS;
        if (untested < WARP_SIZE) {
            return;
        }
        mark_candidates();
        if (__any_sync(FULL_MASK, own_candidates >= WARP_SIZE || tested == WAITING_GROUPS)) {
            insert_candidates();
        }
    }

    __device__ void finish() {
        if (lane_index() >= untested) {
            groups[tested].set(lane_index(), {INFINITY, 0, 0, 0});
        }
        mark_candidates();
        insert_candidates();
    }

    /* A box above the leaves goes by its nearest side, so that its leaves are queued in time. */
    __device__ bool push_boxes(box_queue &queue, box_id first) {
        uint32_t own = first.number + lane_index();
        box mine = own < tree.counts[first.level] ? box_at({first.level, own}) : empty_box();
        float4 center = center_of(packet);
        float priority = first.level == 0 ? distance_between<NORM>(center, center_of(mine))
                                          : distance_between<NORM>({center, center}, mine);
        return queue.push(first, priority, distance_between<NORM>(packet, mine), max_bound);
    }

    __device__ box box_at(box_id id) const {
        return tree.boxes[id.level][cloud * tree.counts[id.level] + id.number];
    }

    /* Searches under 32 boxes. Returns false if it gives up. */
    __device__ bool visit_boxes(box_id first, queue_memory &keys) {
        box_queue queue(keys);
        bool fits = push_boxes(queue, first);
        for (box_id next = {}; queue.pop(max_bound, next);) {
            if (!fits || --steps_left < 0) {
                return false;
            }
            if (!__any_sync(FULL_MASK,
                            distance_between<NORM>({query, query}, box_at(next)) < bound)) {
                continue;
            }
            if (next.level == 0) {
                visit_points(next.number * WARP_SIZE);
            } else {
                fits = push_boxes(queue, {next.level - 1, next.number * WARP_SIZE});
            }
        }
        return fits;
    }
};

/* Transposes the lanes' lists, so that adjacent lanes store adjacent slots of a row. The last k of
 * the slots are results. Lanes from `rows` on have no row. */
template <int SLOTS, class Value, class Result>
__device__ void store_lists(packet_memory<SLOTS> &memory, const Value (&values)[SLOTS],
                            Result *results, uint32_t own_row, uint32_t rows, int k) {
    __syncwarp();
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++) {
        memcpy(&memory.results[lane_index()][slot], &values[slot], sizeof(Value));
    }
    __syncwarp();
#pragma unroll 4
    for (uint32_t i = lane_index(); i < WARP_SIZE * SLOTS; i += WARP_SIZE) {
        uint64_t row = __shfl_sync(FULL_MASK, own_row, static_cast<int>(i / SLOTS));
        int rank = static_cast<int>(i % SLOTS) - (SLOTS - k);
        Value value;
        memcpy(&value, &memory.results[i / SLOTS][i % SLOTS], sizeof value);
        if (rank >= 0 && i / SLOTS < rows) {
            results[row * k + rank] = value;
        }
    }
}

template <int NORM, int SLOTS>
__global__ void __launch_bounds__(PACKET_WARPS *WARP_SIZE)
    knn_by_packet(wmk_knn_job job, const __grid_constant__ box_tree tree, uint32_t cloud_blocks,
                  unfinished_packets unfinished, int max_steps) {
    __shared__ packet_memory<SLOTS> memories[PACKET_WARPS];
    uint32_t cloud = blockIdx.x / cloud_blocks;
    uint32_t packet = blockIdx.x % cloud_blocks * PACKET_WARPS + warp_in_block();
    if (packet * WARP_SIZE >= job.queries) {
        return;
    }
    packet_memory<SLOTS> &memory = memories[warp_in_block()];
    tree_query query(job, tree, cloud, packet * WARP_SIZE + lane_index());
    packet_traversal<NORM, SLOTS> traversal = {
        tree,
        memory.search.groups,
        cloud,
        tree.points + cloud * job.points,
        static_cast<uint32_t>(valid_rows(job.point_lengths, cloud, job.points)),
        max_steps,
        query.point,
        warp_union(box_of(query.point, query.is_valid))};
    auto k = static_cast<int>(job.k);
    traversal.best.clear(k - SLOTS);
    traversal.bound = query.is_valid ? INFINITY : 0;
    traversal.max_bound = farthest_in_warp(traversal.bound);
    int top = tree.top_level();
    bool is_finished = true;
    for (uint32_t first = 0; is_finished && first < tree.counts[top]; first += WARP_SIZE) {
        is_finished = traversal.visit_boxes({top, first}, memory.search.keys);
    }
    if (!is_finished) {
        if (lane_index() == 0) {
            unfinished.packets[atomicAdd(unfinished.count, 1)] = {cloud, packet};
        }
        return;
    }
    traversal.finish();
    auto row = static_cast<uint32_t>(query.row);
    auto rows = static_cast<uint32_t>(job.queries) - packet * WARP_SIZE;
    store_lists(memory, traversal.best.distances, job.distances, row, rows, k);
    store_lists(memory, traversal.best.indices, job.indices, row, rows, k);
}

/* About a quarter more than most packets take. Sparser queries spread over more leaves. */
static int max_steps(const wmk_knn_job &job) {
    double sparsity = static_cast<double>(job.points) / static_cast<double>(job.queries);
    return static_cast<int>(240 + 7 * job.k) +
           static_cast<int>(90 * std::clamp<double>(sparsity, 1, MAX_PACKET_SPARSITY));
}

int search_by_packet(const wmk_knn_job &job, const box_tree &tree, uint32_t *unfinished_count,
                     scratch_allocator &scratch, bool launch, cudaStream_t stream) {
    unsigned cloud_packets = blocks_for(job.queries, WARP_SIZE);
    unfinished_packets unfinished = {scratch.allocate<uint32_t>(1),
                                     scratch.allocate<uint2>(job.batch * cloud_packets)};
    if (!launch) {
        return 0;
    }
    unfinished.count = unfinished_count != nullptr ? unfinished_count : unfinished.count;
    WMK_TRY(cudaMemsetAsync(unfinished.count, 0, sizeof *unfinished.count, stream));
    WMK_TRY((dispatch_at_least<1, 4, 8, 16, 24, 32, 48, 64, 96>(job.k, [&](auto slots) {
        constexpr int SLOTS = decltype(slots)::value;
        auto *kernel = job.norm == 2 ? knn_by_packet<2, SLOTS> : knn_by_packet<1, SLOTS>;
        unsigned cloud_blocks = blocks_for(cloud_packets, PACKET_WARPS);
        kernel<<<blocks_for(job.batch * cloud_blocks, 1), PACKET_WARPS * WARP_SIZE, 0, stream>>>(
            job, tree, cloud_blocks, unfinished, max_steps(job));
        return static_cast<int>(cudaGetLastError());
    })));
    return finish_packets(job, tree, unfinished, stream);
}

} // namespace wmk
