#include "tuner/tuning_files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/csv_file.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/number.h"
#include "tune/space_file.h"
#include "tune/tuned_header.h"
#include "tuner/overall.h"

enum { MAX_STEM_LENGTH = 180 };

bool require_no_tuning_files(const char *folder, problem *error) {
    text_list found = files_matching(
        folder, "{tuned.json,tuned.h,overall.json,summary.json,failures.csv,trials,charts}");
    bool ok = found.count == 0 ||
              BAD_INPUT(error, "a tuning would replace %s; choose another --out", found.items[0]);
    text_list_free(&found);
    return ok;
}

/* No name or value holds a comma. */
static char *case_file_stem(const tuned_case *self) {
    const char *id = self->checked->id;
    char *stem = text_format("%.*s", MAX_STEM_LENGTH, id);
    for (char *slash = stem; (slash = strchr(slash, '/')) != NULL;) {
        *slash = ',';
    }
    if (strlen(id) > MAX_STEM_LENGTH) {
        text_append(&stem, ",", "%s", hash_label(hash_text(0, id)).text);
    }
    return stem;
}

static bool save_case(const tuned_case *self, const char *folder, problem *error) {
    char *name = case_file_stem(self);
    text_append(&name, ".", "csv");
    atomic_file file;
    bool ok = folder_make(folder, error) && atomic_file_open(&file, folder, name, error);
    free(name);
    if (!ok) {
        return false;
    }
    space_file_put_header(file.stream, &self->space.space);
    for (const trial *each = self->trials; each < self->trials + self->trial_count; each++) {
        space_file_put_row(file.stream, &self->space.space, each->chosen.at, each->time_ns);
    }
    return atomic_files_commit(&file, 1, error);
}

static void put_failures(FILE *stream, const tuned_case *self) {
    for (const trial *each = self->trials; each < self->trials + self->trial_count; each++) {
        if (each->status != STATUS_OK) {
            char *parameters = configuration_text(self->parameters, &each->chosen);
            csv_put(stream, true, self->checked->id);
            csv_put(stream, false, parameters);
            csv_put(stream, false, STATUS_NAMES[each->status]);
            csv_put(stream, false, each->note != NULL ? each->note : "");
            fputc('\n', stream);
            free(parameters);
        }
    }
}

bool save_trials(const tuning *self, const char *folder, problem *error) {
    char *trials = text_format("%s/trials", folder);
    bool ok = true;
    for (EACH_TUNED_CASE(each, self)) {
        ok = ok && (each->trial_count == 0 || save_case(each, trials, error));
    }
    free(trials);
    atomic_file file;
    if (!ok || !atomic_file_open(&file, folder, "failures.csv", error)) {
        return false;
    }
    fputs("case,parameters,status,note\n", file.stream);
    for (EACH_TUNED_CASE(each, self)) {
        put_failures(file.stream, each);
    }
    return atomic_files_commit(&file, 1, error);
}

/* Where nothing works, an earlier entry goes too. */
static void put_entry(cJSON *table, const tuning *self, const tuned_case *owner,
                      const finalist *timed) {
    const char *gpu = owner->checked->runs_on == ON_GPU ? self->checks.info.gpu.name : NULL;
    if (owner->trial_count > 0 && timed != NULL) {
        tuned_json_put(table, owner->checked->id, gpu,
                       configuration_to_json(owner->parameters, &timed->chosen),
                       timed->result.estimate.time.value);
    } else if (owner->trial_count > 0) {
        tuned_json_remove(table, owner->checked->id, gpu);
    }
}

/* A variant that was tuned at one point has its best there. */
static const finalist *overall_at(const tuning *self, const tuned_case *at) {
    for (EACH_TUNED_CASE(first, self)) {
        if (cases_share_variant(first, at) && overall_starts_at(self, first)) {
            overall_choice best = overall_best(self, first);
            return isnan(best.worst_loss) ? NULL : case_find_finalist(at, &best.chosen);
        }
    }
    return case_best(at);
}

static bool save_json(const char *folder, const char *name, const cJSON *object, problem *error) {
    atomic_file file;
    if (!atomic_file_open(&file, folder, name, error)) {
        return false;
    }
    json_print(file.stream, object);
    return atomic_files_commit(&file, 1, error);
}

static bool save_header(const catalog *suites, cJSON *object, const char *folder, problem *error) {
    tuned_table table;
    atomic_file file;
    bool ok = tuned_table_from_json(suites, object, &table, error) &&
              atomic_file_open(&file, folder, "tuned.h", error);
    if (ok) {
        tuned_header_print(file.stream, &table);
        ok = atomic_files_commit(&file, 1, error);
    }
    tuned_table_free(&table);
    return ok;
}

bool save_findings(tuning *self, const cJSON *findings, const char *folder, problem *error) {
    cJSON *overall = tuned_json_create();
    for (EACH_TUNED_CASE(each, self)) {
        put_entry(self->table, self, each, case_best(each));
        put_entry(overall, self, each, overall_at(self, each));
    }
    bool ok = save_json(folder, "summary.json", findings, error) &&
              save_json(folder, "tuned.json", self->table, error) &&
              save_json(folder, "overall.json", overall, error) &&
              save_header(self->suites, self->table, folder, error);
    cJSON_Delete(overall);
    return ok;
}
