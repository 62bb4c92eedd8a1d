/* Reads warpmark's own files: a run folder, or bare samples. */
#include <math.h>
#include <stdlib.h>

#include "results/csv_file.h"
#include "results/fields.h"
#include "results/readers.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/number.h"

enum { LAST_ROUND = 2000000000, MAX_ROUNDS = 10000 };

static bool read_fields(const csv_row *row, const field_table *table, void *record,
                        problem *error) {
    fields_clear(table, record);
    bool ok = true;
    for (const field *column = table->rows; ok && column < table->rows + table->count; column++) {
        if (column->derived) {
            continue;
        }
        const char *cell = csv_cell(row, column->name);
        char *text = field_is_number(column) ? csv_as_number(row, cell) : text_copy(cell);
        ok = field_parse(column, text, record, error);
        free(text);
    }
    return ok;
}

static bool read_timing(const csv_row *row, void *context, problem *error) {
    const char *id = NULL;
    case_result *added = NULL;
    if (!csv_name(row, "case", &id, error)) {
        return false;
    }
    if (run_find(context, id) != NULL) {
        return BAD_INPUT(error, "the case %.200s has a second row", id);
    }
    return run_find_or_add(context, id, &added, error) &&
           read_fields(row, &CASE_FIELDS, added, error);
}

/* Bare samples have no list of cases, so each new id there adds one. */
static bool find_case(const csv_row *row, run *self, case_result **found, problem *error) {
    const char *id = csv_cell(row, "case");
    size_t known = self->cases.count;
    if (!run_find_or_add(self, id, found, error)) {
        return false;
    }
    if (self->cases.count == known) {
        return true;
    }
    (*found)->status = STATUS_OK;
    return csv_name(row, "case", &id, error) &&
           (!self->info.recorded || BAD_INPUT(error, "the case %.200s is not in timings.csv", id));
}

static bool read_round(const csv_row *row, double *round, problem *error) {
    ssize_t column = csv_column(row->header, "round");
    *round = column >= 0 ? csv_number(row, row->cells->items[column]) : 1;
    return (*round >= 0 && *round <= LAST_ROUND && *round == (int)*round) ||
           BAD_INPUT(error, "round is '%.80s', not a whole number from 0 to %d",
                     csv_cell(row, "round"), LAST_ROUND);
}

static bool read_sample(const csv_row *row, void *context, problem *error) {
    case_result *owner = NULL;
    double round = 0;
    double time = 0;
    if (!find_case(row, context, &owner, error) || !read_round(row, &round, error) ||
        !csv_time(row, "time_ns", &time, error) ||
        !csv_check_last_time(row, time, owner->round_count > 0 ? owner->rounds[0].times[0] : 0,
                             error)) {
        return false;
    }
    case_add_sample(owner, (int)round, time);
    return owner->round_count <= MAX_ROUNDS ||
           BAD_INPUT(error, "the case has more rounds than the limit of %d", MAX_ROUNDS);
}

static bool read_kernel(const csv_row *row, void *context, problem *error) {
    case_result *owner = NULL;
    const char *name = NULL;
    if (!find_case(row, context, &owner, error) || !csv_name(row, "kernel", &name, error)) {
        return false;
    }
    return read_fields(row, &KERNEL_FIELDS, APPEND(owner->kernels, owner->kernel_count), error);
}

static bool read_phase(const csv_row *row, void *context, problem *error) {
    case_result *owner = NULL;
    if (!find_case(row, context, &owner, error)) {
        return false;
    }
    if (*csv_cell(row, "phase") == '\0') {
        return BAD_INPUT(error, "the row names no phase");
    }
    return read_fields(row, &PHASE_FIELDS, APPEND(owner->phases, owner->phase_count), error);
}

static bool read_counter(const csv_row *row, void *context, problem *error) {
    case_result *owner = NULL;
    const char *name = NULL;
    if (!find_case(row, context, &owner, error) || !csv_name(row, "counter", &name, error)) {
        return false;
    }
    if (!isnan(counts_metric(&owner->counts, name))) {
        return BAD_INPUT(error, "the case has a second row for %.200s", name);
    }
    return read_fields(row, &COUNTER_FIELDS,
                       APPEND(owner->counts.counters, owner->counts.counter_count), error);
}

static bool read_line(const csv_row *row, void *context, problem *error) {
    case_result *owner = NULL;
    const char *name = NULL;
    if (!find_case(row, context, &owner, error) || !csv_name(row, "kernel", &name, error)) {
        return false;
    }
    source_line *added = APPEND(owner->counts.lines, owner->counts.line_count);
    return read_fields(row, &LINE_FIELDS, added, error) &&
           ((added->file == NULL) == (isnan(added->line) != 0) ||
            BAD_INPUT(error, "the row must have both a file and a line, or neither"));
}

const csv_kind SAMPLES_CSV = {{"case", "time_ns"}, read_sample};
const csv_kind TIMINGS_CSV = {{"case", "status"}, read_timing};
static const csv_kind KERNELS_CSV = {{"case", "kernel"}, read_kernel};
static const csv_kind PHASES_CSV = {{"case", "phase"}, read_phase};
static const csv_kind COUNTERS_CSV = {{"case", "counter", "value"}, read_counter};
static const csv_kind LINES_CSV = {{"case", "kernel", "kind"}, read_line};

static bool read_file(const char *folder, const char *name, const csv_kind *kind, run *self,
                      problem *error) {
    bool optional = kind != &TIMINGS_CSV && kind != &SAMPLES_CSV;
    char *path = text_format("%s/%s", folder, name);
    bool ok = (optional && !file_exists(folder, name)) || csv_read(path, kind, self, error);
    free(path);
    return ok;
}

static bool read_info(const char *folder, run *self, problem *error) {
    char *path = text_format("%s/run.json", folder);
    cJSON *object = NULL;
    bool ok = json_read(path, &object, error) &&
              (json_check_version(object, FORMAT_VERSION, error) || WITHIN(error, "%s", path));
    run_info_read(&self->info, object);
    cJSON_Delete(object);
    free(path);
    return ok;
}

/* Without the file, the run is only not counted. */
static bool check_rows(const char *folder, const char *name, double rows, double expected,
                       problem *error) {
    return !(rows < expected) || !file_exists(folder, name) ||
           BAD_INPUT(error, "%s/%s has %.0f of the run's %.0f rows; it may be cut off", folder,
                     name, rows, expected);
}

static bool check_counts(const char *folder, const run *self, problem *error) {
    count_rows rows = run_count_rows(self);
    return check_rows(folder, "counters.csv", rows.counters, self->info.counter_count, error) &&
           check_rows(folder, "lines.csv", rows.lines, self->info.line_count, error);
}

/* A finished run records how many samples it took, so a file that lost rows is detected. */
static bool check_whole(const char *folder, const run *self, problem *error) {
    double samples = 0;
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        for (size_t r = 0; r < each->round_count; r++) {
            samples += (double)each->rounds[r].count;
        }
    }
    double expected_cases = self->info.case_count;
    double expected_samples = self->info.sample_count;
    if ((double)self->cases.count < expected_cases) {
        return BAD_INPUT(error, "%s/timings.csv has %zu of the run's %.0f cases; it may be cut off",
                         folder, self->cases.count, expected_cases);
    }
    if (self->info.complete && samples < expected_samples) {
        return BAD_INPUT(error,
                         "%s/samples.csv has %.0f of the run's %.0f samples; it may be cut "
                         "off",
                         folder, samples, expected_samples);
    }
    return true;
}

bool read_run_folder(const char *folder, run *self, problem *error) {
    if (!file_exists(folder, "run.json")) {
        return BAD_INPUT(error, "%s is not a run: it has no run.json", folder);
    }
    return read_info(folder, self, error) &&
           read_file(folder, "timings.csv", &TIMINGS_CSV, self, error) &&
           read_file(folder, "samples.csv", &SAMPLES_CSV, self, error) &&
           read_file(folder, "kernels.csv", &KERNELS_CSV, self, error) &&
           read_file(folder, "phases.csv", &PHASES_CSV, self, error) &&
           read_file(folder, "counters.csv", &COUNTERS_CSV, self, error) &&
           read_file(folder, "lines.csv", &LINES_CSV, self, error) &&
           check_whole(folder, self, error) && check_counts(folder, self, error);
}
