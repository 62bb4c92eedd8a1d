#include "results/counts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

static const field COUNTER_ROWS[] = {
    {"counter", offsetof(counter, name), FIELD_TEXT},
    {"value", offsetof(counter, value), FIELD_NUMBER},
};

static const char *const KIND_NAMES[] = {"",       "load",          "store", "atomic",
                                         "shared", "shared_atomic", "local", "fp64",
                                         "tensor", "special",       NULL};

#define STALL_PREFIX "stall_"
#define COUNT(name, which)                                                                         \
    { name, offsetof(source_line, counts[which]), FIELD_NUMBER }
#define STALL(name, reason) COUNT(STALL_PREFIX name, LINE_STALLS + (int)(reason))

static const field LINE_ROWS[] = {
    {"kernel", offsetof(source_line, kernel), FIELD_TEXT},
    {"file", offsetof(source_line, file), FIELD_TEXT},
    {"line", offsetof(source_line, line), FIELD_NUMBER},
    {"kind", offsetof(source_line, kind), FIELD_CHOICE, false, KIND_NAMES},
    COUNT("code", LINE_CODE),
    COUNT("instructions", LINE_INSTRUCTIONS),
    COUNT("thread_instructions", LINE_THREAD_INSTRUCTIONS),
    COUNT("sectors", LINE_SECTORS),
    COUNT("ideal_sectors", LINE_IDEAL_SECTORS),
    COUNT("tag_lookups", LINE_TAG_LOOKUPS),
    COUNT("wavefronts", LINE_WAVEFRONTS),
    COUNT("ideal_wavefronts", LINE_IDEAL_WAVEFRONTS),
    COUNT("local_sectors", LINE_LOCAL_SECTORS),
    STALL("selected", STALL_SELECTED),
    STALL("not_selected", STALL_NOT_SELECTED),
    STALL("wait", STALL_WAIT),
    STALL("math_pipe_throttle", STALL_MATH_PIPE_THROTTLE),
    STALL("long_scoreboard", STALL_LONG_SCOREBOARD),
    STALL("short_scoreboard", STALL_SHORT_SCOREBOARD),
    STALL("lg_throttle", STALL_LG_THROTTLE),
    STALL("mio_throttle", STALL_MIO_THROTTLE),
    STALL("tex_throttle", STALL_TEX_THROTTLE),
    STALL("barrier", STALL_BARRIER),
    STALL("membar", STALL_MEMBAR),
    STALL("branch_resolving", STALL_BRANCH_RESOLVING),
    STALL("no_instruction", STALL_NO_INSTRUCTION),
    STALL("drain", STALL_DRAIN),
    STALL("sleeping", STALL_SLEEPING),
    STALL("other", STALL_OTHER),
};

const field_table COUNTER_FIELDS = {COUNTER_ROWS, LENGTH(COUNTER_ROWS)};
const field_table LINE_FIELDS = {LINE_ROWS, LENGTH(LINE_ROWS)};

const char *stall_name(stall_reason reason) {
    return LINE_ROWS[LENGTH(LINE_ROWS) - STALL_COUNT + reason].name + strlen(STALL_PREFIX);
}

line_count stall_count(stall_reason reason) {
    return (line_count)(LINE_STALLS + (int)reason);
}

static counter *find_counter(const case_counts *self, const char *name) {
    for (size_t i = 0; i < self->counter_count; i++) {
        if (text_equal(self->counters[i].name, name)) {
            return &self->counters[i];
        }
    }
    return NULL;
}

double counts_metric(const case_counts *self, const char *name) {
    const counter *found = find_counter(self, name);
    return found != NULL ? found->value : NAN;
}

void counts_set_metric(case_counts *self, const char *name, double value) {
    counter *found = find_counter(self, name);
    if (found == NULL) {
        found = APPEND(self->counters, self->counter_count);
        found->name = text_copy(name);
    }
    found->value = value;
}

/* Neighbouring instructions mostly share their line, so the search starts from the latest row. */
source_line *counts_line(case_counts *self, const char *kernel, const char *file, double line,
                         instruction_kind kind) {
    for (size_t i = self->line_count; i-- > 0;) {
        source_line *each = &self->lines[i];
        if (each->kind == kind && (file == NULL || each->line == line) &&
            text_equal(each->file, file) && text_equal(each->kernel, kernel)) {
            return each;
        }
    }
    source_line *added = APPEND(self->lines, self->line_count);
    fields_clear(&LINE_FIELDS, added);
    text_replace(&added->kernel, kernel);
    text_replace(&added->file, file);
    added->line = file != NULL ? line : NAN;
    added->kind = kind;
    return added;
}

double line_get(const source_line *self, line_count which) {
    return fmax(self->counts[which], 0);
}

void line_add(source_line *self, line_count which, double amount) {
    self->counts[which] = line_get(self, which) + amount;
}

double line_samples(const source_line *self) {
    double samples = 0;
    for (int which = LINE_STALLS; which < LINE_COUNTS; which++) {
        samples += line_get(self, (line_count)which);
    }
    return samples;
}

double counts_total(const case_counts *self, line_count which) {
    double total = 0;
    for (size_t i = 0; i < self->line_count; i++) {
        total += line_get(&self->lines[i], which);
    }
    return total;
}

double counts_samples(const case_counts *self) {
    double total = 0;
    for (size_t i = 0; i < self->line_count; i++) {
        total += line_samples(&self->lines[i]);
    }
    return total;
}

void counts_merge(case_counts *self, const case_counts *other) {
    for (size_t i = 0; i < other->counter_count; i++) {
        counts_set_metric(self, other->counters[i].name, other->counters[i].value);
    }
    for (size_t i = 0; i < other->line_count; i++) {
        const source_line *from = &other->lines[i];
        source_line *to = counts_line(self, from->kernel, from->file, from->line, from->kind);
        for (int which = 0; which < LINE_COUNTS; which++) {
            to->counts[which] =
                isnan(from->counts[which]) ? to->counts[which] : from->counts[which];
        }
    }
}

void counts_to_json(const case_counts *self, cJSON *object) {
    cJSON *counters = cJSON_AddArrayToObject(object, "counters");
    for (size_t i = 0; i < self->counter_count; i++) {
        fields_to_json(&COUNTER_FIELDS, &self->counters[i], json_append_object(counters));
    }
    cJSON *lines = cJSON_AddArrayToObject(object, "lines");
    for (size_t i = 0; i < self->line_count; i++) {
        fields_to_json(&LINE_FIELDS, &self->lines[i], json_append_object(lines));
    }
}

bool counts_from_json(const cJSON *object, case_counts *self, problem *error) {
    bool ok = true;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_get(object, "counters")) {
        counter *added = APPEND(self->counters, self->counter_count);
        fields_clear(&COUNTER_FIELDS, added);
        ok = ok && fields_from_json(&COUNTER_FIELDS, item, added, error);
    }
    cJSON_ArrayForEach(item, json_get(object, "lines")) {
        source_line *added = APPEND(self->lines, self->line_count);
        fields_clear(&LINE_FIELDS, added);
        ok = ok && fields_from_json(&LINE_FIELDS, item, added, error);
    }
    return ok;
}

void counts_free(case_counts *self) {
    for (size_t i = 0; i < self->counter_count; i++) {
        free(self->counters[i].name);
    }
    for (size_t i = 0; i < self->line_count; i++) {
        free(self->lines[i].kernel);
        free(self->lines[i].file);
    }
    free(self->counters);
    free(self->lines);
    *self = (case_counts){0};
}
