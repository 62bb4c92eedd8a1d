/* What a wm_case is: a point being run in this worker, and the variant that is running. */
#ifndef WORKER_CASE_H
#define WORKER_CASE_H

#include <setjmp.h>

#include "worker/allocation.h"
#include "worker/name_cache.h"
#include "worker/protocol.h"

/* What this process has to work with. */
typedef struct worker_state {
    const job *job;
    bool has_gpu;
    bool tracing;     /* CUPTI records the GPU's activity */
    bool tracing_api; /* and the calls of the API */
    bool profiled;
    bool damaged; /* a case failed */
    double tick_ns;
    double megahertz; /* of the SMs, once settled */
} worker_state;

/* Calls get the seed's own input values and other ones in turn. Only the seed's own are timed. */
enum { OWN_INPUTS, OTHER_INPUTS, INPUT_SETS };

/* The checksum of outputs that were found right. */
typedef struct verified_outputs {
    bool known;
    uint64_t checksum;
} verified_outputs;

typedef struct user_state {
    void *data;
    size_t bytes;
} user_state;

typedef struct phase_mark {
    char *name;
    uint32_t correlation; /* of the last call of the API before it */
    int64_t clock;
} phase_mark;

typedef struct loaded_kernel {
    struct CUfunc_st *function;
    unsigned shared_bytes; /* the most that it has been allowed */
} loaded_kernel;

typedef struct source_kernels {
    struct CUmod_st *module; /* NULL unless the variant has a source */
    text_list names;         /* of those that were asked for */
    loaded_kernel *items;
    size_t count;
} source_kernels;

/* What lasts from a variant's prepare to its release. */
typedef struct variant_run {
    const wm_variant_builder *declared; /* NULL between variants */
    size_t index;
    uint32_t rgb;
    parameter_choice chosen;
    source_kernels kernels;
    case_result result;
    wm_cost work;
    flops_kind flops_kind;
    user_state state;
    allocation *scratch;
    size_t scratch_count;
    size_t stream_count;
    struct CUstream_st *streams[WM_MAX_STREAMS];
    size_t call_depth; /* of NVTX ranges, inside a call and outside its phases */
    phase_mark *marks; /* of the latest call of the check pass; the last has no name */
    size_t mark_count;

    struct cache_settings *cache_before;
    const case_result *earlier; /* what other workers found */
    size_t calls;
    size_t judged_call; /* the one that a wrong output is from, counted from 1 */
    size_t home_set;    /* the inputs that prepare saw */
    bool changes_inputs;
    bool escapes_gate; /* its work is on a stream that cannot wait there */
    bool keeps_cache;  /* until the next call, which is a sample with a hot cache */

    verified_outputs verified[INPUT_SETS];
    bool outputs_differ; /* between calls on the same inputs, within the tolerance */
} variant_run;

struct wm_case {
    const worker_state *worker;
    const point *at;
    const suite *suite;
    struct axis_value {
        char *text;
        int64_t integer;
        double real;
    } values[WM_MAX_AXES];
    name_cache axis_cache;
    name_cache parameter_cache;

    variant_set wanted;  /* less those that lack a GPU, or that setup skipped */
    char **skip_reasons; /* one for each variant of the suite */
    wm_cost work;
    flops_kind flops_kind;
    user_state state;
    bool inputs_on_host; /* for variants that follow them */
    bool is_set_up;
    struct cache_settings *cache_before;

    text_list buffer_names;
    struct buffer *buffers;
    size_t buffer_count;
    name_cache buffer_cache;
    size_t buffers_that_fit; /* how many were declared when memory was last found enough */
    double available[SPACE_COUNT];

    input_variation setup_variation; /* how this setup's seeds differ from the run's, if they do */
    input_variation variation;       /* where the other inputs come from */
    size_t input_set;   /* the values that the inputs hold; from INPUT_SETS on, ones that have no
                           reference */
    memory_space space; /* where the variant, or the reference, works */

    bool reference_on_device;
    const wm_variant_builder *reference_variant;
    size_t reference_index;
    struct reference_state {
        bool done;
        bool shared;
        uint64_t key;   /* in the shared cache */
        double visited; /* by wm_next_checked, of `covered` items */
        double covered;
    } references[INPUT_SETS];
    size_t latest_reference;
    bool keeps_expected;       /* on the device, from one variant to the next */
    bool check_reads_expected; /* and so does not depend on what else the reference left behind */
    size_t judged_result;      /* which copy of the outputs the check step sees */

    variant_run variant;
    wm_step_kind step;
    bool in_callback; /* in a step of a builder's suite, which no longjmp may leave */
    jmp_buf api_exit;
    jmp_buf *attempt_exit;
    case_status outcome;
    char *reason;
};

void case_open(wm_case *c, const worker_state *worker, const point *at);
void case_close(wm_case *c);

void variant_open(wm_case *c, size_t variant);
void variant_close(wm_case *c);

bool case_variant_is_host(const wm_case *c, size_t variant);

/* What the suite's language puts before a function such as `in_place`. */
const char *case_api_prefix(const wm_case *c);

bool case_is_checking(const wm_case *c);

/* The seed of a set of input values. */
uint64_t case_seed(const wm_case *c, size_t set);

/* Whether wm_next_checked left items out, for the inputs that are loaded. */
bool case_checks_subset(const wm_case *c);

void variant_drop_marks(wm_case *c);

#endif
