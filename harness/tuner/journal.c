#include "tuner/journal.h"

#include <math.h>
#include <stdlib.h>

#include "driver/program.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/text_file.h"
#include "tune/tuned_table.h"

/* ---- Writing ----------------------------------------------------------------------------- */

static void put_line(FILE *stream, cJSON *line) {
    char *text = json_compact(line);
    fprintf(stream, "%s\n", text);
    free(text);
    cJSON_Delete(line);
}

/* The points and the settings, in the form that workers get. */
static cJSON *describe_job(const tuning *self) {
    run nothing_known = {0};
    job whole = {.options = self->options, .cases = self->points, .earlier = &nothing_known};
    return job_to_json(&whole);
}

static cJSON *first_line(const tuning *self) {
    cJSON *line = must_have(cJSON_CreateObject());
    json_set_text(line, "program", self->checks.info.program_fingerprint);
    json_set_text(line, "sources", hash_label(tuning_fingerprint(self)).text);
    json_set_text(line, "gpu", self->checks.info.gpu.name);
    json_set_number(line, "trials", self->budget.trials);
    json_set_number(line, "seconds", self->budget.seconds);
    json_set_text(line, "seed", hash_label((uint64_t)self->budget.seed).text);
    json_set_bool(line, "has_own_timeout", self->has_own_timeout);
    json_set(line, "job", describe_job(self));
    json_set(line, "table", must_have(cJSON_Duplicate(self->table, true)));
    return line;
}

static cJSON *trial_line(const tuned_case *owner, const trial *made) {
    cJSON *line = must_have(cJSON_CreateObject());
    char *parameters = configuration_text(owner->parameters, &made->chosen);
    json_set_text(line, "case", owner->checked->id);
    json_set_text(line, "parameters", parameters);
    json_set_text(line, "status", STATUS_NAMES[made->status]);
    json_set_number(line, "time_ns", made->time_ns);
    json_set_text(line, "note", made->note);
    json_set_bool(line, "dropped", made->dropped);
    json_set_measured(line, "seconds", made->seconds);
    free(parameters);
    return line;
}

/* An extra trial is made again after a resume, unless it was a finalist that failed. */
static bool is_kept(const tuned_case *owner, size_t position) {
    const trial *made = &owner->trials[position];
    return position < owner->searched ||
           (made->status != STATUS_OK && case_find_finalist(owner, &made->chosen) != NULL);
}

bool journal_write(tuning *self, const char *folder, problem *error) {
    atomic_file file;
    if (!atomic_file_open(&file, folder, JOURNAL_FILE, error)) {
        return false;
    }
    put_line(file.stream, first_line(self));
    for (EACH_TUNED_CASE(each, self)) {
        for (size_t i = 0; i < each->trial_count; i++) {
            if (is_kept(each, i)) {
                put_line(file.stream, trial_line(each, &each->trials[i]));
            }
        }
    }
    if (self->journal != NULL) {
        fclose(self->journal);
    }
    char *path = text_copy(file.path);
    bool ok = atomic_files_commit(&file, 1, error);
    self->journal = ok ? fopen(path, "ae") : NULL;
    ok = ok && (self->journal != NULL || FILE_ERROR(error, "cannot write %s", path));
    free(path);
    return ok;
}

bool journal_add(const tuning *self, const tuned_case *owner, const trial *made, problem *error) {
    put_line(self->journal, trial_line(owner, made));
    return fflush(self->journal) == 0 || FILE_ERROR(error, "cannot write " JOURNAL_FILE);
}

/* ---- Reading ----------------------------------------------------------------------------- */

bool journal_read(const char *folder, cJSON **lines, problem *error) {
    *lines = must_have(cJSON_CreateArray());
    char *path = text_format("%s/" JOURNAL_FILE, folder);
    char *text = NULL;
    bool ok = file_read(path, &text, error);
    text_list pieces = ok ? text_split(text, "\n") : (text_list){0};
    for (size_t i = 0; ok && i + 1 < pieces.count; i++) {
        cJSON *line = NULL;
        ok = json_parse(pieces.items[i], &line, error) ||
             BAD_INPUT(error, "line %zu of %s is damaged", i + 1, path);
        cJSON_AddItemToArray(*lines, line);
    }
    text_list_free(&pieces);
    free(text);
    free(path);
    return ok;
}

bool journal_restore_plan(const cJSON *lines, tuning *self, problem *error) {
    const cJSON *first = lines->child;
    if (!text_equal(json_text(first, "program"), this_program->identify().fingerprint.text)) {
        return BAD_INPUT(error, "it began with another program, or another build of this one");
    }
    const char *seed = json_text(first, "seed");
    if (seed == NULL || json_text(json_get(first, "job"), "cache_key") == NULL ||
        !(json_number(first, "trials") >= 0)) {
        return BAD_INPUT(error, "the first line of " JOURNAL_FILE " is damaged");
    }
    self->budget = (tuning_budget){(int)json_number(first, "trials"), json_number(first, "seconds"),
                                   (int64_t)strtoull(seed, NULL, 16)};
    self->has_own_timeout = json_true(first, "has_own_timeout");
    tuned_json_merge(self->table, json_get(first, "table"));
    job stored;
    run unused = {0};
    bool ok = job_from_json(self->suites, json_get(first, "job"), &stored, &unused, error);
    self->points = stored.cases;
    self->options = stored.options;
    run_free(&unused);
    return ok;
}

static bool require_same_way(const cJSON *first, const tuning *self, problem *error) {
    static const char *const FIXED[] = {"points", "cache", "metric", "timer", "seed"};
    cJSON *now = describe_job(self);
    bool ok = true;
    for (size_t i = 0; ok && i < LENGTH(FIXED); i++) {
        ok = cJSON_Compare(json_get(now, FIXED[i]), json_get(json_get(first, "job"), FIXED[i]),
                           true) ||
             (i == 0 ? BAD_INPUT(error, "it began with other cases; leave the selection out to "
                                        "finish those")
                     : BAD_INPUT(error, "it began with a different \"%s\"", FIXED[i]));
    }
    cJSON_Delete(now);
    return ok &&
           (text_equal(json_text(first, "sources"), hash_label(tuning_fingerprint(self)).text) ||
            BAD_INPUT(error, "a kernel's source has changed since it began"));
}

static bool restore_trial(const cJSON *line, tuning *self, problem *error) {
    tuned_case *owner = NULL;
    for (EACH_TUNED_CASE(each, self)) {
        owner = text_equal(each->checked->id, json_text(line, "case")) ? each : owner;
    }
    trial made = {.time_ns = json_number(line, "time_ns"),
                  .dropped = json_true(line, "dropped"),
                  .seconds = fmax(0, json_number(line, "seconds"))};
    size_t status = 0;
    if (owner == NULL || owner->search == NULL || json_text(line, "status") == NULL ||
        !name_find_in(STATUS_NAMES, "status", json_text(line, "status"), &status, error) ||
        !configuration_parse(owner->parameters, json_text(line, "parameters"), &made.chosen,
                             error) ||
        (status == STATUS_OK ? !(made.time_ns > 0) : !isnan(made.time_ns))) {
        return false;
    }
    made.status = (case_status)status;
    text_replace(&made.note, json_text(line, "note"));
    case_add_trial(owner, made, true);
    return true;
}

bool journal_restore_trials(const cJSON *lines, tuning *self, problem *error) {
    bool ok = require_same_way(lines->child, self, error);
    size_t number = 2;
    for (const cJSON *line = lines->child->next; ok && line != NULL; line = line->next, number++) {
        ok = restore_trial(line, self, error) ||
             BAD_INPUT(error, "line %zu of " JOURNAL_FILE " is damaged", number);
    }
    return ok;
}

bool journal_require_same_gpu(const cJSON *lines, const tuning *self, problem *error) {
    const char *earlier = json_text(lines->child, "gpu");
    const char *now = self->checks.info.gpu.name;
    return text_equal(earlier, now) ||
           BAD_INPUT(error, "it began on %s, and cannot go on with %s",
                     earlier != NULL ? earlier : "no GPU", now != NULL ? now : "no GPU");
}
