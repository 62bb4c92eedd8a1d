/* What is known of one case: its status, its samples and what inspection saw. Unknown numbers are
 * NaN. results/fields.c has a row for each fact. */
#ifndef RESULTS_CASE_RESULT_H
#define RESULTS_CASE_RESULT_H

#include "results/counts.h"
#include "results/flops_kind.h"
#include "stats/estimate.h"

/* In each of these enumerations, zero is written as an empty cell. */
typedef enum case_status {
    STATUS_UNFINISHED,
    STATUS_OK,
    STATUS_SKIPPED,
    STATUS_WRONG,
    STATUS_ERROR,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_COUNT
} case_status;

typedef enum case_metric { METRIC_UNKNOWN, METRIC_GPU, METRIC_WALL } case_metric;
typedef enum check_depth { CHECKED_UNKNOWN, CHECKED_FULL, CHECKED_SUBSET, CHECKED_NO } check_depth;
typedef enum gating { GATED_UNKNOWN, GATED_YES, GATED_NO } gating;
typedef enum processor { ON_UNKNOWN, ON_GPU, ON_HOST } processor;

typedef enum case_timer { TIMED_BY_UNKNOWN, TIMED_BY_CUPTI, TIMED_BY_EVENTS } case_timer;

/* Where the values come from that calls get in turn with the seed's own. From
 * INPUTS_SETUP_GENERATED on, some inputs are those that setup fills or reads. */
typedef enum input_variation {
    INPUTS_UNKNOWN,
    INPUTS_FIXED,           /* there are none */
    INPUTS_GENERATED,       /* generated inputs that setup never asked for, with another seed */
    INPUTS_SETUP_GENERATED, /* a second setup, with another seed for generated inputs */
    INPUTS_SETUP,           /* and for wm_random */
    INPUTS_ALTERED          /* setup gives no other values, so its own are scaled or rotated */
} input_variation;

/* After a failure that an untimed step may explain, the check pass tries the case again in a fresh
 * worker. worker/check.c says what each attempt shows. */
typedef enum check_attempt {
    ATTEMPT_PLAIN,
    ATTEMPT_FIRST_CALL,
    ATTEMPT_PREPARE,
    ATTEMPT_SETUP,
    ATTEMPT_RESET
} check_attempt;

extern const char *const TIMER_NAMES[];
extern const char *const STATUS_NAMES[];
extern const char *const METRIC_NAMES[];

/* The launches of one kernel in one shape and phase, within one call. */
typedef struct kernel_summary {
    char *name;
    char *phase;
    char *code_hash; /* of its machine code, or NULL */
    double launches;
    double time_ns; /* of all of them */
    double grid[3];
    double block[3];
    double registers;
    double local_bytes;
    double shared_bytes;
    double barriers;
    double occupancy;
    double stack_bytes; /* these three are from ptxas */
    double spill_store_bytes;
    double spill_load_bytes;
} kernel_summary;

typedef struct phase_time {
    char *name;
    double time_ns;
} phase_time;

typedef struct round_samples {
    int round; /* counted from 1 */
    double *times;
    size_t count;
} round_samples;

typedef struct case_result {
    char *id;
    char *suite; /* these three are the parts of the id */
    char *variant;
    const char *path;

    case_status status;
    case_metric metric;
    check_depth checked;
    gating gated;
    processor runs_on;
    case_timer timer;
    char *note;
    char *warning;    /* why the time may not be what it seems */
    char *parameters; /* "block=256 items=4", if its variant has any */

    /* What the check pass found. */
    input_variation inputs;
    double checked_fraction;
    double worst_error; /* as a share of the tolerance */
    char *checksums; /* of the right outputs for each set of inputs, if every call gave the same */
    double cupti_ns; /* one call by each timer */
    double events_ns;
    double sustained_ns;       /* by events, after a second of calls */
    check_attempt attempt;     /* not stored */
    case_status first_failure; /* of the first attempt, whose reason is the note; not stored */

    /* The work that the suite declared. */
    double items;
    double bytes;
    double flops;
    flops_kind flops_kind;
    double transfer_bytes;
    double output_bytes;

    /* One call, as inspection saw it. */
    double launches;
    double copies;
    double allocations;
    double synchronizations;
    double scratch_bytes;
    double peak_device_bytes;
    double launch_calls; /* of the API; a graph takes one */
    double busy_ns;      /* during which a kernel, a copy or a fill ran */
    double copy_ns;      /* these two include fills */
    double copied_bytes;
    double pageable_bytes;
    double allocation_ns; /* that the host spent allocating and freeing */
    kernel_summary *kernels;
    size_t kernel_count;
    phase_time *phases;
    size_t phase_count;

    case_counts counts;

    round_samples *rounds; /* in order */
    size_t round_count;

    /* Derived from the above by run_summarize. */
    estimate estimate;
    double rounds_taken;
    double samples_taken;
    interval speedup;
    const char *baseline;
    double items_per_s;
    double bytes_per_s;
    double flops_per_s;
    double limit_fraction;
    const char *limit;

} case_result;

#endif
