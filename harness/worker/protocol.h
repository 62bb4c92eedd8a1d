/* What passes between the driver and a worker: one job in, and a line of JSON for each event out.
 * Both ends are the same program, so none of this is a stable format. */
#ifndef WORKER_PROTOCOL_H
#define WORKER_PROTOCOL_H

#include "core/catalog.h"
#include "core/plan.h"
#include "core/settings.h"
#include "results/run.h"

/* The command that a worker is started with, before its two file descriptors. */
#define WORKER_COMMAND "worker"

/* Only a sample pass yields times that are reported. */
typedef enum pass_kind {
    PASS_CHECK,   /* checks and inspects each case */
    PASS_SAMPLE,  /* times one round */
    PASS_CAPTURE, /* makes calls for a profiler to record */
    PASS_TRIAL,   /* checks and times one configuration, to steer a search */
    PASS_COUNT    /* counts what a call does */
} pass_kind;

typedef enum counting_way {
    COUNT_NOTHING,
    COUNT_METRICS,
    COUNT_INSTRUCTIONS,
    COUNT_STALLS
} counting_way;

typedef struct job {
    settings options;
    pass_kind pass;
    int round; /* from 1; 0 in a check pass */
    bool require_gpu;
    bool measure_ceilings;
    bool measure_sustained;
    int captured_calls;    /* in a capture pass */
    counting_way counting; /* in a counting pass */
    const char *counters;  /* more metrics for it, with commas between, or NULL */
    bool fixed_inputs;     /* where a failure could not be followed by another attempt */
    bool has_rounds;       /* follow the check pass */
    uint64_t cache_key;    /* tells this program's references from another's */
    int requests;          /* if not 0, a descriptor: see worker/requests.h */
    int start_event;       /* if not 0, an eventfd to wait for: see driver/workers.h */
    double cutoff_ns;      /* if above 0, sampling ends once the first few samples all exceed it */
    plan cases;
    const run *earlier; /* what is known of them */
} job;

typedef enum event_kind {
    EVENT_READY,   /* "environment": what the worker found */
    EVENT_CEILING, /* "environment": a ceiling that a case has called for */
    EVENT_REFUSED, /* "status", "message": it cannot work at all */
    EVENT_BEGIN,   /* "point", "variants", "step", "inputs_on_host": what a fault would now cost */
    EVENT_FAILING, /* "status", "note": a step has failed, but has yet to return */
    EVENT_RETRY,   /* "attempt", "inputs": see case_retry_on_failure */
    EVENT_RESULT,  /* "point", "variant", and a result */
    EVENT_DONE
} event_kind;

cJSON *job_to_json(const job *self);

/* Fills the empty run `earlier` too. The object must outlive the job. Call plan_free on the job's
 * cases, and run_free, afterwards. */
bool job_from_json(const catalog *suites, const cJSON *object, job *self, run *earlier,
                   problem *error);

/* An empty result where nothing is known. */
const case_result *job_earlier_result(const job *self, const point *at, size_t variant);

void result_to_json(const case_result *self, cJSON *object);

/* Adds what the object knows to a case. Its samples belong to `round`. */
bool result_merge_json(case_result *self, const cJSON *object, int round, problem *error);

/* The metric that times a variant in this job. */
case_metric metric_of(const settings *options, const suite *owner, size_t variant);

#endif
