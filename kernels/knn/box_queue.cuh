/* A warp's priority queue of the tree's boxes, from any level. The children of one box share a row
 * of shared memory, with one lane each, and lane r keeps the smallest key of row r. */
#pragma once

#include "common.cuh"

namespace wmk {

constexpr int QUEUE_ROWS = 24;

using queue_memory = uint32_t[QUEUE_ROWS][WARP_SIZE];

struct box_id {
    int level;
    uint32_t number;
};

/* A box has a priority, and a `gap` that no point in it is nearer than. It is dropped once that
 * reaches the bound. All lanes must call each member function together. */
class box_queue {
public:
    __device__ explicit box_queue(queue_memory &keys) : keys(keys) {
    }

    /* Each lane supplies one of the boxes from `first` on. Returns false if the queue is full. */
    __device__ bool push(box_id first, float priority, float gap, float bound) {
        int row = first_lane(smallest == NO_KEY);
        if (row < 0 || row >= QUEUE_ROWS) {
            return false;
        }
        first_box = lane_index() == row ? first : first_box;
        uint32_t key =
            ((__float_as_uint(priority) >> 16) + first.level) << 16 | __float_as_uint(gap) >> 16;
        set_row(row, gap < bound ? key : NO_KEY);
        return true;
    }

    /* Takes the box with the smallest priority. Returns false if there is none. */
    __device__ bool pop(float bound, box_id &next) {
        for (uint32_t key = warp_min(smallest); key != NO_KEY; key = warp_min(smallest)) {
            int row = first_lane(smallest == key);
            uint32_t mine = keys[row][lane_index()];
            int lane = first_lane(mine == key);
            set_row(row, lane != lane_index() && gap_of(mine) < bound ? mine : NO_KEY);
            if (gap_of(key) < bound) {
                next = {__shfl_sync(FULL_MASK, first_box.level, row),
                        __shfl_sync(FULL_MASK, first_box.number, row) + lane};
                return true;
            }
        }
        return false;
    }

private:
    /* A key holds the upper halves of two floats, which rounds the gap down. The level is added to
     * the priority, so that equal boxes of duplicate points are not all opened at once. */
    static constexpr uint32_t NO_KEY = UINT32_MAX;

    queue_memory &keys;
    uint32_t smallest = NO_KEY;
    box_id first_box = {};

    static __device__ float gap_of(uint32_t key) {
        return __uint_as_float(key << 16);
    }

    __device__ void set_row(int row, uint32_t key) {
        keys[row][lane_index()] = key;
        uint32_t in_row = warp_min(key);
        smallest = lane_index() == row ? in_row : smallest;
    }
};

} // namespace wmk
