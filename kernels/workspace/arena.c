/* First fit over a mapping for each stream. The lowest gap is always taken, so the footprint levels
 * off at about the most that was ever live. */
#include <string.h>

#include "workspace/mapping.h"
#include "workspace/streams.h"

enum { ALIGNMENT = 256, MOST_BLOCKS = 64 };

typedef struct region {
    wmk_mapping memory;
    struct extent {
        size_t start;
        size_t end;
    } live[MOST_BLOCKS]; /* in order of address */
    size_t live_count;
} region;

typedef struct arena {
    wmk_allocator methods;
    stream_numbers numbers;
    region regions[WMK_MOST_STREAMS];
} arena;

static int borrow(wmk_allocator *allocator, wmk_stream stream, size_t bytes, void **block) {
    arena *self = (arena *)allocator;
    size_t number = 0;
    WMK_TRY(number_stream(&self->numbers, stream, &number));
    region *mine = &self->regions[number];
    if (mine->live_count == MOST_BLOCKS || bytes > SIZE_MAX / 2) {
        return cudaErrorMemoryAllocation;
    }
    bytes = bytes > 0 ? (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    size_t start = 0;
    size_t place = 0;
    for (; place < mine->live_count && mine->live[place].start - start < bytes; place++) {
        start = mine->live[place].end;
    }
    WMK_TRY(wmk_mapping_cover(&mine->memory, start + bytes));
    memmove(&mine->live[place + 1], &mine->live[place],
            (mine->live_count++ - place) * sizeof *mine->live);
    mine->live[place] = (struct extent){start, start + bytes};
    *block = mine->memory.start + start;
    return 0;
}

static int give_back(wmk_allocator *allocator, wmk_stream stream, void *block) {
    arena *self = (arena *)allocator;
    size_t number = 0;
    WMK_TRY(number_stream(&self->numbers, stream, &number));
    region *mine = &self->regions[number];
    for (size_t place = 0; place < mine->live_count; place++) {
        if (mine->memory.start + mine->live[place].start == block) {
            memmove(&mine->live[place], &mine->live[place + 1],
                    (--mine->live_count - place) * sizeof *mine->live);
            return 0;
        }
    }
    return WMK_INVALID;
}

static int destroy(wmk_allocator *allocator) {
    arena *self = (arena *)allocator;
    int error = (int)cudaDeviceSynchronize();
    for (size_t i = 0; i < self->numbers.count; i++) {
        wmk_mapping_free(&self->regions[i].memory);
    }
    free(self);
    return error;
}

int wmk_arena_create(wmk_allocator **created) {
    return new_allocator(sizeof(arena), (wmk_allocator){borrow, give_back, destroy}, created);
}
