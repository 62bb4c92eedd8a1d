#include <math.h>
#include <stdlib.h>

#include "results/csv_file.h"
#include "results/fields.h"
#include "results/store.h"
#include "results/summary.h"
#include "support/file.h"
#include "support/memory.h"

static void put_and_free(FILE *stream, bool first, char *text) {
    csv_put(stream, first, text != NULL ? text : "");
    free(text);
}

/* If `record` is NULL, writes the column names. */
static void put_fields(FILE *stream, bool first, const field_table *table, const void *record) {
    for (size_t i = 0; i < table->count; i++) {
        const field *column = &table->rows[i];
        put_and_free(stream, first && i == 0,
                     record != NULL ? field_text(column, record) : text_copy(column->name));
    }
}

static void put_detail(FILE *stream, const char *id, const field_table *table, const void *record) {
    csv_put(stream, true, id);
    put_fields(stream, false, table, record);
    fputc('\n', stream);
}

static void write_samples(FILE *stream, const run *self) {
    fputs("case,round,time_ns\n", stream);
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        for (size_t r = 0; r < each->round_count; r++) {
            for (size_t s = 0; s < each->rounds[r].count; s++) {
                csv_put(stream, true, each->id);
                fprintf(stream, ",%d,%.15g\n", each->rounds[r].round, each->rounds[r].times[s]);
            }
        }
    }
}

static void write_kernels(FILE *stream, const run *self) {
    put_detail(stream, "case", &KERNEL_FIELDS, NULL);
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        for (size_t k = 0; k < each->kernel_count; k++) {
            put_detail(stream, each->id, &KERNEL_FIELDS, &each->kernels[k]);
        }
    }
}

static void write_phases(FILE *stream, const run *self) {
    put_detail(stream, "case", &PHASE_FIELDS, NULL);
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        for (size_t p = 0; p < each->phase_count; p++) {
            put_detail(stream, each->id, &PHASE_FIELDS, &each->phases[p]);
        }
    }
}

static void write_counters(FILE *stream, const run *self) {
    put_detail(stream, "case", &COUNTER_FIELDS, NULL);
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        for (size_t c = 0; c < each->counts.counter_count; c++) {
            put_detail(stream, each->id, &COUNTER_FIELDS, &each->counts.counters[c]);
        }
    }
}

static void write_lines(FILE *stream, const run *self) {
    put_detail(stream, "case", &LINE_FIELDS, NULL);
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        for (size_t l = 0; l < each->counts.line_count; l++) {
            put_detail(stream, each->id, &LINE_FIELDS, &each->counts.lines[l]);
        }
    }
}

static void write_timings(FILE *stream, const run *self) {
    text_list axes = span_axis_names(self->cases);
    put_fields(stream, true, &CASE_FIELDS, NULL);
    for (size_t a = 0; a < axes.count; a++) {
        put_and_free(stream, false, text_format("axis.%s", axes.items[a]));
    }
    fputc('\n', stream);
    for (size_t i = 0; i < self->cases.count; i++) {
        put_fields(stream, true, &CASE_FIELDS, self->cases.items[i]);
        for (size_t a = 0; a < axes.count; a++) {
            put_and_free(stream, false, case_axis_value(self->cases.items[i], axes.items[a]));
        }
        fputc('\n', stream);
    }
    text_list_free(&axes);
}

static void write_info(FILE *stream, const run *self) {
    cJSON *object = run_info_to_json(&self->info);
    json_print(stream, object);
    cJSON_Delete(object);
}

/* Listed in the order in which they are committed, so that no file refers to data that the earlier
 * ones lack. */
static const struct {
    const char *name;
    void (*write)(FILE *stream, const run *self);
} FILES[] = {
    {"samples.csv", write_samples}, {"kernels.csv", write_kernels},
    {"phases.csv", write_phases},   {"counters.csv", write_counters},
    {"lines.csv", write_lines},     {"timings.csv", write_timings},
    {"run.json", write_info},
};

static void record_counts(run *self) {
    double samples = 0;
    for (size_t i = 0; i < self->cases.count; i++) {
        samples += case_has_time(self->cases.items[i]) ? self->cases.items[i]->samples_taken : 0;
    }
    self->info.case_count = (double)self->cases.count;
    self->info.sample_count = samples;
    count_rows rows = run_count_rows(self);
    self->info.counter_count = rows.counters > 0 ? rows.counters : NAN;
    self->info.line_count = rows.lines > 0 ? rows.lines : NAN;
}

bool run_save(run *self, const char *folder, problem *error) {
    run_summarize(self);
    record_counts(self);
    atomic_file files[LENGTH(FILES)];
    for (size_t i = 0; i < LENGTH(FILES); i++) {
        if (!atomic_file_open(&files[i], folder, FILES[i].name, error)) {
            atomic_files_discard(files, i);
            return false;
        }
        FILES[i].write(files[i].stream, self);
    }
    return atomic_files_commit(files, LENGTH(FILES), error);
}

bool folder_holds_run(const char *folder) {
    for (size_t i = 0; i < LENGTH(FILES); i++) {
        if (file_exists(folder, FILES[i].name)) {
            return true;
        }
    }
    return false;
}
