#include "results/run.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "results/fields.h"
#include "support/memory.h"

void case_init(case_result *self, const char *id) {
    *self = (case_result){.id = text_copy(id)};
    fields_clear(&CASE_FIELDS, self);
    size_t suite_length = strcspn(id, "/");
    const char *variant = self->id + suite_length + (id[suite_length] == '/');
    size_t variant_length = strcspn(variant, "/");
    self->suite = must_have(strndup(id, suite_length));
    self->variant = must_have(strndup(variant, variant_length));
    self->path = variant + variant_length;
}

void case_free(case_result *self) {
    case_drop_samples(self);
    for (size_t i = 0; i < self->kernel_count; i++) {
        free(self->kernels[i].name);
        free(self->kernels[i].phase);
        free(self->kernels[i].code_hash);
    }
    for (size_t i = 0; i < self->phase_count; i++) {
        free(self->phases[i].name);
    }
    counts_free(&self->counts);
    free(self->kernels);
    free(self->phases);
    free(self->note);
    free(self->warning);
    free(self->parameters);
    free(self->checksums);
    free(self->variant);
    free(self->suite);
    free(self->id);
}

bool case_failed(const case_result *self) {
    return self->status > STATUS_SKIPPED;
}

bool case_has_time(const case_result *self) {
    return self->status == STATUS_OK && self->round_count > 0;
}

void case_warn(case_result *self, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    text_append(&self->warning, WARNING_SEPARATOR, "%s", text);
    free(text);
}

/* The position of the first round that is not before this one. */
static size_t place_of_round(const case_result *self, int round) {
    size_t low = 0;
    for (size_t high = self->round_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (self->rounds[middle].round < round) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

round_samples *case_find_round(const case_result *self, int round) {
    size_t place = place_of_round(self, round);
    return place < self->round_count && self->rounds[place].round == round ? &self->rounds[place]
                                                                           : NULL;
}

void case_add_sample(case_result *self, int round, double time_ns) {
    round_samples *samples = case_find_round(self, round);
    if (samples == NULL) {
        size_t place = place_of_round(self, round);
        round_samples *last = APPEND(self->rounds, self->round_count);
        samples = &self->rounds[place];
        memmove(samples + 1, samples, (size_t)(last - samples) * sizeof *samples);
        *samples = (round_samples){.round = round};
    }
    *APPEND(samples->times, samples->count) = time_ns;
}

void case_drop_round(case_result *self, int round) {
    round_samples *dropped = case_find_round(self, round);
    if (dropped != NULL) {
        free(dropped->times);
        self->round_count--;
        memmove(dropped, dropped + 1,
                (size_t)(self->rounds + self->round_count - dropped) * sizeof *dropped);
    }
}

void case_drop_samples(case_result *self) {
    for (size_t i = 0; i < self->round_count; i++) {
        free(self->rounds[i].times);
    }
    free(self->rounds);
    self->rounds = NULL;
    self->round_count = 0;
}

char *case_axis_value(const case_result *self, const char *axis) {
    size_t length = strlen(axis);
    for (const char *at = self->path; at != NULL && *at == '/'; at = strchr(at + 1, '/')) {
        if (strncmp(at + 1, axis, length) == 0 && at[1 + length] == '=') {
            const char *value = at + length + 2;
            return must_have(strndup(value, strcspn(value, "/")));
        }
    }
    return NULL;
}

static int by_id(const void *a, const void *b) {
    return strcmp(((const case_result *)a)->id, ((const case_result *)b)->id);
}

case_result *run_find(const run *self, const char *id) {
    case_result key = {.id = (char *)id};
    case_result **found = tfind(&key, &self->index, by_id);
    return found != NULL ? *found : NULL;
}

case_result *run_add(run *self, const char *id) {
    case_result *added = allocate(1, sizeof *added);
    case_init(added, id);
    must_have(tsearch(added, &self->index, by_id));
    *APPEND(self->cases.items, self->cases.count) = added;
    return added;
}

bool run_find_or_add(run *self, const char *id, case_result **found, problem *error) {
    /* A file's rows mostly come case by case. */
    *found = self->cases.count > 0 ? self->cases.items[self->cases.count - 1] : NULL;
    if (*found == NULL || !text_equal((*found)->id, id)) {
        *found = run_find(self, id);
    }
    if (*found == NULL && self->cases.count == MAX_CASES) {
        return BAD_INPUT(error, "there are more cases than the limit of %d", MAX_CASES);
    }
    if (*found == NULL && id[text_utf8_length(id)] != '\0') {
        return BAD_INPUT(error, "the case is not UTF-8 text; save the file as UTF-8");
    }
    *found = *found != NULL ? *found : run_add(self, id);
    return true;
}

/* A case with the positions of the first cases of its suite and of its point, and its own. */
typedef struct placed_case {
    case_result *item;
    size_t places[3];
} placed_case;

static int by_suite(const void *a, const void *b) {
    return strcmp(((const placed_case *)a)->item->suite, ((const placed_case *)b)->item->suite);
}

static int by_point(const void *a, const void *b) {
    int order = by_suite(a, b);
    const placed_case *left = a;
    const placed_case *right = b;
    return order != 0 ? order : strcmp(left->item->path, right->item->path);
}

static int by_places(const void *a, const void *b) {
    const size_t *left = ((const placed_case *)a)->places;
    const size_t *right = ((const placed_case *)b)->places;
    size_t level = left[0] != right[0] ? 0 : left[1] != right[1] ? 1 : 2;
    return (left[level] > right[level]) - (left[level] < right[level]);
}

static void keep_item(void *item) {
    (void)item;
}

static size_t first_like(placed_case *each, void **seen, comparison_fn_t order) {
    return (*(placed_case **)must_have(tsearch(each, seen, order)))->places[2];
}

void run_group(run *self) {
    placed_case *placed = allocate(self->cases.count, sizeof *placed);
    void *suites = NULL;
    void *points = NULL;
    for (size_t i = 0; i < self->cases.count; i++) {
        placed[i] = (placed_case){self->cases.items[i], {0, 0, i}};
        placed[i].places[0] = first_like(&placed[i], &suites, by_suite);
        placed[i].places[1] = first_like(&placed[i], &points, by_point);
    }
    tdestroy(suites, keep_item);
    tdestroy(points, keep_item);
    qsort(placed, self->cases.count, sizeof *placed, by_places);
    for (size_t i = 0; i < self->cases.count; i++) {
        self->cases.items[i] = placed[i].item;
    }
    free(placed);
}

count_rows run_count_rows(const run *self) {
    count_rows rows = {0};
    for (size_t i = 0; i < self->cases.count; i++) {
        rows.counters += (double)self->cases.items[i]->counts.counter_count;
        rows.lines += (double)self->cases.items[i]->counts.line_count;
    }
    return rows;
}

void run_free(run *self) {
    tdestroy(self->index, keep_item);
    for (size_t i = 0; i < self->cases.count; i++) {
        case_free(self->cases.items[i]);
        free(self->cases.items[i]);
    }
    free(self->cases.items);
    record_free(&RUN_INFO, &self->info);
    *self = (run){0};
}

static bool span_take(case_span *rest, case_span *taken, bool one_point) {
    *taken = (case_span){rest->items, 0};
    for (; rest->count > 0; rest->items++, rest->count--, taken->count++) {
        const case_result *first = taken->items[0];
        const case_result *next = rest->items[0];
        if (!text_equal(first->suite, next->suite) ||
            (one_point && !text_equal(first->path, next->path))) {
            break;
        }
    }
    return taken->count > 0;
}

bool span_take_suite(case_span *rest, case_span *taken) {
    return span_take(rest, taken, false);
}

bool span_take_point(case_span *rest, case_span *taken) {
    return span_take(rest, taken, true);
}

text_list span_axis_names(case_span cases) {
    text_list names = {0};
    for (case_span point; span_take_point(&cases, &point);) {
        text_list segments = text_split(point.items[0]->path, "/");
        for (size_t i = 0; i < segments.count; i++) {
            char *equals = strchr(segments.items[i], '=');
            if (equals != NULL) {
                *equals = '\0';
                text_list_add_once(&names, segments.items[i]);
            }
        }
        text_list_free(&segments);
    }
    return names;
}

text_list span_variant_names(case_span cases) {
    text_list names = {0};
    for (size_t i = 0; i < cases.count; i++) {
        text_list_add_once(&names, cases.items[i]->variant);
    }
    return names;
}

case_result *span_find_variant(case_span cases, const char *variant) {
    for (size_t i = 0; i < cases.count; i++) {
        if (text_equal(cases.items[i]->variant, variant)) {
            return cases.items[i];
        }
    }
    return NULL;
}

case_result *span_typical_case(case_span cases, const char *variant) {
    case_result *found = NULL;
    for (size_t i = 0; i < cases.count; i++) {
        case_result *each = cases.items[i];
        if (!text_equal(each->variant, variant)) {
            continue;
        }
        if (each->runs_on == ON_GPU && case_has_time(each)) {
            return each;
        }
        found = found == NULL || each->runs_on == ON_HOST ? each : found;
    }
    return found;
}
