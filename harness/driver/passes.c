#include "driver/passes.h"

#include <stdlib.h>

#include "driver/counting.h"
#include "driver/interrupt.h"
#include "driver/one_pass.h"
#include "driver/program.h"
#include "driver/workers.h"
#include "results/ptxas.h"
#include "support/memory.h"
#include "support/shared_cache.h"

enum { MAX_RETAKES = 3 };

static int count_retakes(const session *self) {
    int count = 0;
    for (size_t i = 0; i < self->results->info.clocks.count; i++) {
        count += self->results->info.clocks.items[i].retaken;
    }
    return count;
}

static void record_conditions(session *self, int round) {
    const char *disturbance = conditions_disturbance(&self->conditions);
    bool retake = disturbance != NULL && count_retakes(self) < MAX_RETAKES;
    run_info *info = &self->results->info;
    round_info *entry = APPEND(info->clocks.items, info->clocks.count);
    cJSON *written = must_have(cJSON_CreateObject());
    conditions_write(&self->conditions, written);
    record_from_json(&ROUND_INFO, written, entry);
    cJSON_Delete(written);
    entry->round = round;
    entry->retaken = retake;
    if (retake) {
        progress_say(&self->progress, "round %d is taken again: %s", round, disturbance);
        for (size_t i = 0; i < self->results->cases.count; i++) {
            case_drop_round(self->results->cases.items[i], round);
        }
    }
}

static void record_spills(session *self) {
    const char *program = NULL;
    compiled_kernels compiled = {0};
    problem trouble;
    if (this_program->find_file(&program, &trouble) &&
        ptxas_read_for(program, &compiled, &trouble)) {
        run_add_compiled(self->results, &compiled);
    } else {
        progress_say(&self->progress, "no spills are recorded: %s", trouble.message);
    }
    compiled_free(&compiled);
}

static bool run_lacking_passes(session *self, problem *error) {
    for (int round = session_first_lacking_round(self); round >= 0 && !interrupted();) {
        if (!session_run_pass(self, round, error)) {
            problem unsaved;
            session_save(self, &unsaved);
            return false;
        }
        if (round == CHECK_PASS) {
            record_spills(self);
        } else if (session_count_lacking(self, round) == 0) {
            record_conditions(self, round);
        }
        if (!session_save(self, error)) {
            return false;
        }
        round = session_first_lacking_round(self);
    }
    return true;
}

bool session_run(session *self, problem *error) {
    /* A shard may have no point, and a kill may have come just before the last run.json. */
    if (session_first_lacking_round(self) < 0) {
        return session_save(self, error) && session_count(self, error);
    }
    shared_cache_create();
    /* Other workers run the program's own code as they start and exit, which may use the GPU. */
    self->overlaps_workers = !self->in_process && this_program->forks_workers();
    bool ok = run_lacking_passes(self, error);
    self->overlaps_workers = false;
    workers_wait_for_exit(self);
    return ok && session_count(self, error);
}
