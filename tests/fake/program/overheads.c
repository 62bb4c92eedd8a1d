/* Suites whose slower variants do the same work, and lose time between kernels or in copies. */
#include "scale.h"

enum { PIECES = 10, UPLOAD_BYTES = 1 << 20 };

static void queued(wm_case *c) {
    launch_delay(SCALE_NS, wm_stream(c));
    launch_scale(c);
}

static void in_pieces(wm_case *c) {
    for (int i = 0; i < PIECES; i++) {
        launch_delay(SCALE_NS / PIECES, wm_stream(c));
    }
    launch_scale(c);
}

static void waits(wm_case *c) {
    launch_delay(SCALE_NS, wm_stream(c));
    wm_cuda(c, (int)cudaStreamSynchronize(wm_stream(c)));
    launch_scale(c);
}

static void allocates(wm_case *c) {
    void *memory = NULL;
    wm_cuda(c, (int)cudaMalloc(&memory, BUFFER_BYTES));
    launch_delay(SCALE_NS, wm_stream(c));
    wm_cuda(c, (int)cudaFree(memory));
    launch_scale(c);
}

WM_SUITE(overheads, SCALE_STEPS,
         .variants = {{"queued", queued},
                      {"in_pieces", in_pieces},
                      {"waits", waits},
                      {"allocates", allocates}});

typedef struct upload {
    void *target;
    void *pinned;
} upload;

static upload *upload_of(wm_case *c) {
    return wm_variant_state(c, sizeof(upload));
}

static void allocate_upload(wm_case *c) {
    upload_of(c)->target = wm_scratch(c, UPLOAD_BYTES);
    wm_cuda(c, (int)cudaMallocHost(&upload_of(c)->pinned, UPLOAD_BYTES));
}

static void free_upload(wm_case *c) {
    wm_cuda(c, (int)cudaFreeHost(upload_of(c)->pinned));
}

static void upload_from(wm_case *c, const void *source) {
    wm_cuda(c, (int)cudaMemcpyAsync(upload_of(c)->target, source, UPLOAD_BYTES,
                                    cudaMemcpyHostToDevice, wm_stream(c)));
    launch_scale(c);
}

static void pinned(wm_case *c) {
    upload_from(c, upload_of(c)->pinned);
}

static void pageable(wm_case *c) {
    static char source[UPLOAD_BYTES];
    upload_from(c, source);
}

WM_SUITE(uploads, SCALE_STEPS,
         .variants = {{"pinned", pinned, allocate_upload, .release = free_upload},
                      {"pageable", pageable, allocate_upload, .release = free_upload}});
