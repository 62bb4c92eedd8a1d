#include "report/page/details.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/hot_lines.h"
#include "report/table.h"
#include "results/kernel_name.h"
#include "support/memory.h"
#include "support/number.h"

enum {
    DOTS_PER_PAGE = 400000,
    MIN_DOTS = 5,
    MAX_DOTS = 41,
    MAX_ROUNDS = 20,
    MAX_KERNELS = 30,
    MAX_COMMITS = 500
};

cJSON *details_begin(text_list lines) {
    cJSON *self = must_have(cJSON_CreateObject());
    json_set_texts(self, "lines", lines);
    return self;
}

static cJSON *array_in(cJSON *self, const char *key) {
    return json_get(self, key) != NULL ? json_get(self, key) : cJSON_AddArrayToObject(self, key);
}

static void add_number(cJSON *array, double value) {
    cJSON_AddItemToArray(array, cJSON_CreateNumber(number_as_measured(value)));
}

/* The round's median, then samples at even steps of rank from the least to the greatest. */
static cJSON *dots_of(const round_samples *round, size_t max) {
    double *sorted = sorted_copy(round->times, round->count);
    cJSON *dots = must_have(cJSON_CreateArray());
    add_number(dots, median_of(sorted, round->count));
    size_t count = round->count < max ? round->count : max;
    for (size_t i = 0; i < count; i++) {
        add_number(dots, sorted[count > 1 ? i * (round->count - 1) / (count - 1) : 0]);
    }
    free(sorted);
    return dots;
}

static void add_spread(cJSON *self, const char *side, const case_result *shown, size_t cases) {
    size_t rounds = shown->round_count < MAX_ROUNDS ? shown->round_count : MAX_ROUNDS;
    size_t max = (size_t)fmax(MIN_DOTS, fmin(MAX_DOTS, DOTS_PER_PAGE / (double)(cases * rounds)));
    cJSON *spread = json_append_object(array_in(self, "spreads"));
    char *name =
        text_format("%s%s%.0f samples in %zu round%s", side, *side != '\0' ? ": " : "",
                    shown->samples_taken, shown->round_count, shown->round_count == 1 ? "" : "s");
    if (rounds < shown->round_count) {
        text_append(&name, "; ", "the first %zu", rounds);
    }
    json_set_text(spread, "name", name);
    free(name);
    for (size_t i = 0; i < rounds; i++) {
        cJSON_AddItemToArray(array_in(spread, "rounds"), dots_of(&shown->rounds[i], max));
    }
}

static void add_shape(text_table *table, const double shape[3]) {
    const char *format = shape[2] > 1 ? "%.0fx%.0fx%.0f" : shape[1] > 1 ? "%.0fx%.0f" : "%.0f";
    table_add_if(table, !isnan(shape[0]), format, shape[0], shape[1], shape[2]);
}

static void add_bytes(text_table *table, double bytes) {
    table_add(table, "%s", isnan(bytes) ? "" : bytes_label(bytes).text);
}

static void add_kernel(text_table *table, const kernel_summary *kernel) {
    char *name = kernel_plain_name(kernel->name);
    text_list_take(&table->cells, text_shortened(name));
    free(name);
    table_add(table, "%s", kernel->phase != NULL ? kernel->phase : "");
    table_add_time(table, kernel->time_ns);
    table_add_known(table, "%.0f", kernel->launches);
    add_shape(table, kernel->grid);
    add_shape(table, kernel->block);
    table_add_known(table, "%.0f", kernel->registers);
    add_bytes(table, kernel->spill_store_bytes);
    add_bytes(table, kernel->local_bytes);
    add_bytes(table, kernel->shared_bytes);
    table_add_known(table, "%.0f%%", 100 * kernel->occupancy);
}

static void add_kernels(cJSON *self, const char *side, const case_result *shown) {
    text_table table = table_begin(
        "ccrrrrrrrrr",
        "kernel,phase,time,launches,grid,block,registers,spill stores,local,shared,occupancy");
    for (size_t i = 0; i < shown->kernel_count && i < MAX_KERNELS; i++) {
        add_kernel(&table, &shown->kernels[i]);
    }
    char *name = text_format("%s%sthe kernels of one call", side, *side != '\0' ? ": " : "");
    if (shown->kernel_count > MAX_KERNELS) {
        text_append(&name, "; ", "the first %d of %zu", MAX_KERNELS, shown->kernel_count);
    }
    cJSON *described = table_to_json(&table);
    json_set_text(described, "name", name);
    cJSON_AddItemToArray(array_in(self, "sheets"), described);
    free(name);
}

static void add_hot_lines(cJSON *self, const char *side, const case_result *shown) {
    text_table table = hot_lines_table(&shown->counts);
    char *name = text_format("%s%sthe source lines with the most stall samples", side,
                             *side != '\0' ? ": " : "");
    cJSON *described = table_to_json(&table);
    json_set_text(described, "name", name);
    cJSON_AddItemToArray(array_in(self, "sheets"), described);
    free(name);
}

void details_add_case(cJSON *self, const char *side, const case_result *shown, size_t cases) {
    if (shown != NULL && case_has_time(shown)) {
        add_spread(self, side, shown, cases);
    }
    if (shown != NULL && shown->kernel_count > 0) {
        add_kernels(self, side, shown);
    }
    if (shown != NULL && counts_samples(&shown->counts) > 0) {
        add_hot_lines(self, side, shown);
    }
}

void details_add_trend(cJSON *self, const trends *all, const trend *shown) {
    const history_series *series = shown->series;
    size_t max = (size_t)fmax(MAX_DOTS, fmin(MAX_COMMITS, DOTS_PER_PAGE / (double)all->count));
    size_t step = (series->count + max - 1) / max;
    cJSON *line = cJSON_AddObjectToObject(self, "trend");
    json_set_number(line, "commits", (double)series->count);
    json_set_number(line, "step", (double)step);
    json_set_text(line, "first", all->of->commits.names.items[series->points[0].commit]);
    json_set_text(line, "last",
                  all->of->commits.names.items[series->points[series->count - 1].commit]);
    for (size_t i = 0; i < series->count; i += step) {
        add_number(array_in(line, "times"), series->points[i].time_ns);
    }
    for (const level *each = shown->levels; each < shown->levels + shown->level_count; each++) {
        double span[] = {(double)each->first, (double)each->end, number_as_measured(each->time_ns)};
        cJSON_AddItemToArray(array_in(line, "levels"), cJSON_CreateDoubleArray(span, LENGTH(span)));
    }
}
