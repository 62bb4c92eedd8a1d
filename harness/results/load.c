#include <math.h>
#include <stdlib.h>

#include "results/csv_file.h"
#include "results/fields.h"
#include "results/store.h"
#include "results/summary.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/number.h"

enum { MOST_ROUNDS = 1000000 };

static bool read_fields(const csv_row *row, const field_table *table, void *record,
                        problem *error) {
    fields_clear(table, record);
    bool ok = true;
    for (const field *column = table->rows; ok && column < table->rows + table->count; column++) {
        char *text = column->type == FIELD_NUMBER ? csv_number_cell(row, column->name)
                                                  : text_copy(csv_cell(row, column->name));
        ok = column->derived || field_parse(column, text, record, error);
        free(text);
    }
    return ok;
}

static bool require_name(const csv_row *row, const char *heading, problem *error) {
    return *csv_cell(row, heading) != '\0' || BAD_INPUT(error, "the row names no %s", heading);
}

static bool read_timing(const csv_row *row, void *context, problem *error) {
    const char *id = csv_cell(row, "case");
    if (!require_name(row, "case", error)) {
        return false;
    }
    if (run_find(context, id) != NULL) {
        return BAD_INPUT(error, "the case %.200s has a second row", id);
    }
    return read_fields(row, &CASE_FIELDS, run_add(context, id), error);
}

/* Bare samples have no list of cases, so each new id there adds one. */
static bool find_case(const csv_row *row, run *self, case_result **found, problem *error) {
    const char *id = csv_cell(row, "case");
    if (!require_name(row, "case", error)) {
        return false;
    }
    *found = run_find(self, id);
    if (*found == NULL && self->info == NULL) {
        *found = run_add(self, id);
        (*found)->status = STATUS_OK;
    }
    return *found != NULL || BAD_INPUT(error, "the case %.200s is not in timings.csv", id);
}

static bool read_round(const csv_row *row, int64_t *round, problem *error) {
    *round = 1;
    if (text_list_find(row->header, "round") < 0) {
        return true;
    }
    char *text = csv_number_cell(row, "round");
    bool ok = integer_parse(text, round) && *round >= 0 && *round <= MOST_ROUNDS;
    free(text);
    return ok || BAD_INPUT(error, "round is '%.80s', not a whole number from 0 to %d",
                           csv_cell(row, "round"), MOST_ROUNDS);
}

static bool read_time(const csv_row *row, double *time, problem *error) {
    char *text = csv_number_cell(row, "time_ns");
    bool ok = number_parse(text, time) && *time > 0;
    free(text);
    return ok ||
           BAD_INPUT(error, "time_ns is '%.80s', not a number above 0", csv_cell(row, "time_ns"));
}

static bool read_sample(const csv_row *row, void *context, problem *error) {
    case_result *owner = NULL;
    int64_t round = 0;
    double time = 0;
    if (!find_case(row, context, &owner, error) || !read_round(row, &round, error) ||
        !read_time(row, &time, error)) {
        return false;
    }
    case_add_sample(owner, (int)round, time);
    return true;
}

static bool read_kernel(const csv_row *row, void *context, problem *error) {
    case_result *owner = NULL;
    if (!find_case(row, context, &owner, error) || !require_name(row, "kernel", error)) {
        return false;
    }
    return read_fields(row, &KERNEL_FIELDS, APPEND(owner->kernels, owner->kernel_count), error);
}

static bool read_phase(const csv_row *row, void *context, problem *error) {
    case_result *owner = NULL;
    if (!find_case(row, context, &owner, error) || !require_name(row, "phase", error)) {
        return false;
    }
    return read_fields(row, &PHASE_FIELDS, APPEND(owner->phases, owner->phase_count), error);
}

typedef struct run_file {
    const char *name;
    const char *required[3];
    csv_visitor *visit;
    bool optional;
} run_file;

static const run_file SAMPLES = {"samples.csv", {"case", "time_ns"}, read_sample, false};
static const run_file TIMINGS = {"timings.csv", {"case", "status"}, read_timing, false};
static const run_file KERNELS = {"kernels.csv", {"case", "kernel"}, read_kernel, true};
static const run_file PHASES = {"phases.csv", {"case", "phase"}, read_phase, true};

static bool read_file(const char *folder, const run_file *file, run *self, problem *error) {
    char *path = text_format("%s/%s", folder, file->name);
    bool ok = (file->optional && !file_exists(folder, file->name)) ||
              csv_read(path, file->required, file->visit, self, error);
    free(path);
    return ok;
}

static bool read_info(const char *folder, run *self, problem *error) {
    char *path = text_format("%s/run.json", folder);
    bool ok = json_read(path, &self->info, error);
    double version = json_number(self->info, "format_version");
    if (ok && version > FORMAT_VERSION) {
        ok = BAD_INPUT(error,
                       "%s has format version %g, from a newer warpmark; this one reads up "
                       "to version %d",
                       path, version, FORMAT_VERSION);
    } else if (ok && version != FORMAT_VERSION) {
        ok = BAD_INPUT(error, "%s has no valid \"format_version\"", path);
    }
    free(path);
    return ok;
}

/* A finished run knows how many samples it took, so a file that lost rows cannot pass for whole. */
static bool check_whole(const char *folder, const run *self, problem *error) {
    double samples = 0;
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        for (size_t r = 0; r < each->round_count; r++) {
            samples += (double)each->rounds[r].count;
        }
    }
    double expected_cases = json_number(self->info, "case_count");
    double expected_samples = json_number(self->info, "sample_count");
    if ((double)self->cases.count < expected_cases) {
        return BAD_INPUT(error, "%s/timings.csv has %zu of the run's %.0f cases; it may be cut off",
                         folder, self->cases.count, expected_cases);
    }
    if (json_true(self->info, "complete") && samples < expected_samples) {
        return BAD_INPUT(error,
                         "%s/samples.csv has %.0f of the run's %.0f samples; it may be cut "
                         "off",
                         folder, samples, expected_samples);
    }
    return true;
}

static bool read_folder(const char *folder, run *self, problem *error) {
    if (!file_exists(folder, "run.json")) {
        return BAD_INPUT(error, "%s is not a run: it has no run.json", folder);
    }
    return read_info(folder, self, error) && read_file(folder, &TIMINGS, self, error) &&
           read_file(folder, &SAMPLES, self, error) && read_file(folder, &KERNELS, self, error) &&
           read_file(folder, &PHASES, self, error) && check_whole(folder, self, error);
}

bool run_load(const char *path, run *self, problem *error) {
    bool ok = file_exists(path, ".") ? read_folder(path, self, error)
                                     : csv_read(path, SAMPLES.required, read_sample, self, error);
    if (ok && self->cases.count == 0) {
        return BAD_INPUT(error, "%s holds no cases", path);
    }
    if (ok) {
        run_group(self);
        run_summarize(self);
    }
    return ok;
}
