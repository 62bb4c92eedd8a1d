/* A run in memory: its cases, their samples and what inspection saw. Unknown numbers are NaN. */
#ifndef RESULTS_RUN_H
#define RESULTS_RUN_H

#include "results/case_result.h"
#include "results/run_info.h"
#include "support/json.h"
#include "support/text.h"

enum { FORMAT_VERSION = 1, MAX_CASES = 1000000 };

/* The method's version rises with a change that can move the times of unchanged code. */
enum { METHOD_VERSION = 7 };

/* The "source" of a run that another tool made. */
#define SOURCE_NVBENCH "nvbench"
#define SOURCE_GBENCH "Google Benchmark"

/* Some neighbouring cases of a run. */
typedef struct case_span {
    case_result **items;
    size_t count;
} case_span;

/* All zeros is an empty run. */
typedef struct run {
    run_info info;
    case_span cases;
    void *index;
} run;

void case_init(case_result *self, const char *id);
void case_free(case_result *self);

bool case_failed(const case_result *self);
bool case_has_time(const case_result *self);

/* Adds to the case's warning. */
#define WARNING_SEPARATOR " | "
void case_warn(case_result *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

round_samples *case_find_round(const case_result *self, int round);
void case_add_sample(case_result *self, int round, double time_ns);
void case_drop_round(case_result *self, int round);
void case_drop_samples(case_result *self);

/* The value of an axis in the case's id, or NULL. The caller frees it. */
char *case_axis_value(const case_result *self, const char *axis);

case_result *run_find(const run *self, const char *id);

/* Adds a case whose id is not there yet. The run owns it. */
case_result *run_add(run *self, const char *id);

/* For readers: finds the case or adds it, unless its id is no text or there are too many. */
bool run_find_or_add(run *self, const char *id, case_result **found, problem *error);

/* Brings each suite's cases together, and each point's, in the order of their first cases. */
void run_group(run *self);

/* Of counters.csv and lines.csv. */
typedef struct count_rows {
    double counters;
    double lines;
} count_rows;
count_rows run_count_rows(const run *self);

void run_free(run *self);

/* Takes the cases of one suite, or one point, off the front of grouped cases. */
bool span_take_suite(case_span *rest, case_span *taken);
bool span_take_point(case_span *rest, case_span *taken);

/* Distinct names in order of appearance. */
text_list span_axis_names(case_span cases);
text_list span_variant_names(case_span cases);

case_result *span_find_variant(case_span cases, const char *variant);

/* The case that best tells where a variant runs, or NULL. A script's variant follows its inputs,
 * and counts as a GPU variant at a point that has none. */
case_result *span_typical_case(case_span cases, const char *variant);

#endif
