#include "driver/counting.h"

#include <math.h>
#include <stdlib.h>

#include "driver/counting_note.h"
#include "driver/interrupt.h"
#include "driver/one_pass.h"
#include "driver/supervise.h"
#include "support/memory.h"

static const char *const PASS_NAMES[] = {[COUNT_METRICS] = "hardware counters",
                                         [COUNT_INSTRUCTIONS] = "instruction counts",
                                         [COUNT_STALLS] = "stall samples"};

static session session_for(const session *whole, counting_way way, run *copy) {
    copy->info = run_info_copy(&whole->results->info);
    session part = {.suites = whole->suites,
                    .results = copy,
                    .options = whole->options,
                    .counters = whole->counters,
                    .counting = way,
                    .exit_hangs = whole->exit_hangs,
                    .progress = {.label = whole->progress.label, .pass = PASS_NAMES[way]}};
    part.options.rounds = 1;
    return part;
}

bool session_check_counters(const session *self, problem *error) {
    if (self->counters == NULL) {
        return true;
    }
    run copy = {0};
    session part = session_for(self, COUNT_METRICS, &copy);
    job task = {.options = part.options,
                .pass = PASS_COUNT,
                .counting = COUNT_METRICS,
                .counters = self->counters,
                .round = 1,
                .earlier = &copy};
    bool failed = false;
    bool ok = supervise_job(&part, &task, &failed, error) || error->status != EXIT_BAD_INPUT;
    run_free(&copy);
    return ok;
}

static bool lacks_counters(const case_counts *counts, const char *wanted) {
    text_list names = wanted != NULL ? text_split(wanted, ",") : (text_list){0};
    bool lacking = counts->counter_count == 0;
    for (size_t i = 0; i < names.count; i++) {
        lacking |= isnan(counts_metric(counts, names.items[i]));
    }
    text_list_free(&names);
    return lacking;
}

static bool lacks(const session *self, const case_result *each, counting_way way) {
    if (!case_has_time(each) || each->runs_on != ON_GPU) {
        return false;
    }
    if (way == COUNT_METRICS) {
        return lacks_counters(&each->counts, self->counters);
    }
    return each->launches != 0 &&
           (way == COUNT_STALLS ? counts_samples(&each->counts)
                                : counts_total(&each->counts, LINE_INSTRUCTIONS)) == 0;
}

static void run_counting_pass(session *self, counting_way way, counting_note *note) {
    run copy = {0};
    session part = session_for(self, way, &copy);
    for (size_t i = 0; i < self->results->cases.count; i++) {
        const case_result *each = self->results->cases.items[i];
        if (lacks(self, each, way)) {
            case_result *added = run_add(&copy, each->id);
            added->status = STATUS_OK;
            text_replace(&added->parameters, each->parameters);
        }
    }
    problem refusal;
    if (copy.cases.count > 0 && !session_run_pass(&part, 1, &refusal)) {
        counting_note_add(note, PASS_NAMES[way], refusal.message);
    }
    for (size_t i = 0; i < copy.cases.count; i++) {
        const case_result *each = copy.cases.items[i];
        if (case_failed(each)) {
            counting_note_add(note, each->id,
                              each->note != NULL ? each->note : STATUS_NAMES[each->status]);
        } else {
            case_result *own = run_find(self->results, each->id);
            counts_merge(&own->counts, &each->counts);
            if (way == COUNT_INSTRUCTIONS && each->round_count > 0 && own->launches > 0 &&
                lacks(self, own, way)) {
                counting_note_add(note, each->id, "CUPTI counted no instructions");
            }
        }
    }
    run_free(&copy);
}

bool session_count(session *self, problem *error) {
    run_info *info = &self->results->info;
    if (!self->counts || interrupted()) {
        return true;
    }
    counting_note note = {0};
    for (counting_way way = COUNT_METRICS; way <= COUNT_STALLS; way++) {
        if (info->profiled_by == NULL && !interrupted()) {
            run_counting_pass(self, way, &note);
        }
    }
    free(info->counting_note);
    info->counting_note = info->profiled_by != NULL
                              ? text_format("CUPTI cannot count under %s", info->profiled_by)
                              : counting_note_text(&note);
    counting_note_free(&note);
    return session_save(self, error);
}
