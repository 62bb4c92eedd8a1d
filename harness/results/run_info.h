/* What run.json says: where a run came from, and how it was measured. A new fact is a member here
 * and a row in run_info.c. Unknown texts are NULL, and unknown numbers NaN. */
#ifndef RESULTS_RUN_INFO_H
#define RESULTS_RUN_INFO_H

#include "support/record.h"

typedef struct axis_info {
    char *name;
    char *type;
    char *formerly;
} axis_info;

typedef struct variant_info {
    char *name;
    double color;
} variant_info;

typedef struct suite_info {
    char *name;
    char *description;
    LIST_OF(axis_info) axes;
    LIST_OF(variant_info) variants;
} suite_info;

typedef LIST_OF(suite_info) suite_info_list;

/* The state of the GPU during one attempt at a round. */
typedef struct round_info {
    double round;
    double settled_sm_mhz;
    double min_sm_mhz;
    double min_memory_mhz;
    double max_temperature_c;
    double other_processes;
    double graphics_processes;
    double max_graphics_percent;
    cJSON *throttle_reasons;
    char *disturbed; /* the reason */
    bool retaken;
    char *part; /* of a merged run */
} round_info;

/* One of the runs that were merged into this one. */
typedef struct part_info {
    char *run;
    double cases;
    char *date;
    char *host;
    char *gpu;
    char *uuid;
    char *driver;
} part_info;

typedef struct gpu_info {
    char *name;
    char *uuid;
    char *compute_capability;
    double multiprocessors;
    double memory_bytes;
    double l2_bytes;
    double max_sm_mhz;
    double max_memory_mhz;
} gpu_info;

/* The GPU's best measured rates, per second. */
typedef struct gpu_ceilings {
    double copy_bytes;
    double read_bytes;
    double write_bytes;
    double fp32_flops;
    double transfer_bytes;
    double blocks; /* that it starts */

    /* Each is measured only if a case declares flops of its kind. */
    double fp64_flops;
    double fp16_flops;
    double tensor_fp64_flops;
    double tensor_tf32_flops;
    double tensor_fp16_flops;
    double tensor_bf16_flops;
    double tensor_fp8_flops;
    double tensor_int8_ops;
    text_list lower_bounds; /* the kinds that this GPU can do faster than they are measured */
} gpu_ceilings;

typedef struct run_info {
    bool recorded; /* false for bare samples, which say nothing of their run */
    double format_version;
    char *warpmark_version;
    double method;   /* METHOD_VERSION; 1 for a run that does not record it */
    char *source;    /* the other tool that made it */
    char *statistic; /* nvbench's */
    bool complete;
    text_list command;
    char *commit;
    char *commit_date; /* the committer date, in the form of `date` */
    char *date;
    char *host;

    char *program_checksum;
    char *program_fingerprint;
    char *toolkit;
    char *cub;
    char *frameworks; /* of a script, with their versions */
    char *workers;    /* of a script: "forked" or "fresh" */
    struct {
        char *c;
        char *c_flags;
        char *cuda;
        char *cuda_flags;
        char *cuda_architectures;
    } compilers;

    /* The settings, under the names of core/settings.c. */
    double device;
    double seed;
    double rounds;
    char *cache;
    char *metric;
    char *timer; /* the one that the first worker chose */
    double budget;
    double timeout;
    char *profiled_by;

    gpu_info gpu;
    char *no_gpu; /* the reason */
    struct {
        char *cuda;
        char *version;
    } driver;
    char *timer_note;
    char *against;       /* the variant that the others are explained against */
    char *counting_note; /* what could not be counted, and why */
    double timer_tick_ns;
    gpu_ceilings ceilings;

    LIST_OF(round_info) clocks;
    suite_info_list suites;
    struct {
        double index;
        double count;
        double cases;
        char *selection;
    } shard;
    cJSON *devices; /* an array of numbers, for a run on several GPUs */
    LIST_OF(part_info) parts;
    char *mismatch;
    double case_count;
    double sample_count;
    double counter_count;
    double line_count;
} run_info;

/* What a member of RUN_INFO is used for. */
enum {
    INFO_FROM_WORKER = MEMBER_OPTIONAL << 1, /* the first worker supplies it */
    INFO_MERGE = MEMBER_OPTIONAL << 2,       /* the parts of one run must agree on it */
    INFO_RESUME = MEMBER_OPTIONAL << 3,      /* a resumed run must keep it */
    INFO_COMPARE = MEMBER_OPTIONAL << 4,     /* two runs must agree on it to be compared */
    INFO_EXPLAIN = MEMBER_OPTIONAL << 5,     /* a comparison mentions a difference in it */
    INFO_SPLIT = MEMBER_OPTIONAL << 6,       /* it says how the run is divided among others */
    INFO_PROGRESS = MEMBER_OPTIONAL << 7     /* it grows as rounds are taken or parts are joined */
};

extern const record_type RUN_INFO;
extern const record_type SUITE_INFO;
extern const record_type ROUND_INFO;

/* A recorded one, with every member unknown. */
run_info run_info_create(void);

/* Replaces every member by what run.json holds. */
void run_info_read(run_info *self, const cJSON *object);

/* NULL unless it is recorded. The caller frees the object. */
cJSON *run_info_to_json(const run_info *self);

/* The caller frees it with record_free. */
run_info run_info_copy(const run_info *source);

/* Makes unknown each member that has any of the uses. */
void run_info_clear(run_info *self, unsigned uses);

/* Takes from `source` each member with any of the uses that is still unknown here. */
void run_info_adopt(run_info *self, const run_info *source, unsigned uses);

/* Whether a worker has reported its GPU, or the lack of one. */
bool run_info_has_environment(const run_info *self);

/* NULL where there is no such suite. */
const suite_info *suite_info_find(const suite_info_list *suites, const char *name);

#endif
