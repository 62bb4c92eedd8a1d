/* `async` and `pool`, which differ only in the release threshold. */
#include "workspace/streams.h"

typedef struct pool {
    wmk_allocator methods;
    cudaMemPool_t memory;
} pool;

static int borrow(wmk_allocator *self, wmk_stream stream, size_t bytes, void **block) {
    return (int)cudaMallocFromPoolAsync(block, bytes, ((pool *)self)->memory, stream);
}

static int give_back(wmk_allocator *self, wmk_stream stream, void *block) {
    (void)self;
    return block != NULL ? (int)cudaFreeAsync(block, stream) : 0;
}

static int destroy(wmk_allocator *self) {
    int error = (int)cudaDeviceSynchronize();
    if (((pool *)self)->memory != NULL) {
        cudaMemPoolDestroy(((pool *)self)->memory);
    }
    free(self);
    return error;
}

static int open_pool(pool *self, uint64_t release_threshold) {
    struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                          .location.type = cudaMemLocationTypeDevice};
    WMK_TRY(cudaGetDevice(&properties.location.id));
    WMK_TRY(cudaMemPoolCreate(&self->memory, &properties));
    return (int)cudaMemPoolSetAttribute(self->memory, cudaMemPoolAttrReleaseThreshold,
                                        &release_threshold);
}

static int create(uint64_t release_threshold, wmk_allocator **created) {
    WMK_TRY(new_allocator(sizeof(pool), (wmk_allocator){borrow, give_back, destroy}, created));
    int error = open_pool((pool *)*created, release_threshold);
    if (error != 0) {
        destroy(*created);
        *created = NULL;
    }
    return error;
}

int wmk_async_create(wmk_allocator **created) {
    return create(0, created);
}

int wmk_pool_create(wmk_allocator **created) {
    return create(UINT64_MAX, created);
}
