/* A run in progress: what it still lacks, and saving it. */
#ifndef DRIVER_SESSION_H
#define DRIVER_SESSION_H

#include "driver/child.h"
#include "driver/conditions.h"
#include "driver/progress.h"
#include "worker/protocol.h"

/* The check pass counts as the round before the first. */
enum { CHECK_PASS = 0 };

typedef struct session {
    const catalog *suites;
    run *results;
    settings options;   /* with no rounds, it only checks */
    const char *folder; /* NULL to save nothing */
    bool require_gpu;
    bool in_process;       /* no workers, so no timeout, and a failed case ends it */
    int captured_calls;    /* with in_process */
    bool counts;           /* after the last round */
    const char *counters;  /* more metrics to count, with commas between, or NULL */
    counting_way counting; /* in the session that driver/counting.c makes for a pass */

    /* The session's own. */
    progress progress;
    conditions conditions;
    bool monitor_tried;
    bool exit_hangs;
    bool overlaps_workers; /* see driver/workers.h */
    child exiting;
    double next_save;
} session;

bool case_lacks_round(const case_result *each, int round);
size_t session_count_lacking(const session *self, int round);

/* -1 once the run is complete. */
int session_first_lacking_round(const session *self);

/* Saves the run if it has a folder and has got as far as meeting its first worker. */
bool session_save(session *self, problem *error);

#endif
