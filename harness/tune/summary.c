#include "tune/summary.h"

#include <math.h>
#include <stdlib.h>

#include "support/memory.h"

enum { MAX_LEADERS = 10 };

size_t tuning_leader_count(const trial_log *trials) {
    size_t timed = trials->tried.count - trials->failures;
    return timed < MAX_LEADERS ? timed : MAX_LEADERS;
}

static cJSON *leaders_of(const search_space *space, const trial_log *trials) {
    cJSON *leaders = must_have(cJSON_CreateArray());
    for (size_t rank = 0; rank < tuning_leader_count(trials); rank++) {
        size_t position = trials->ranking[rank];
        const uint32_t *configuration = configuration_at(&trials->tried, position);
        cJSON *values = must_have(cJSON_CreateObject());
        for (size_t i = 0; i < space->count; i++) {
            const tuning_parameter *each = &space->parameters[i];
            json_set_text(values, each->name, each->values.items[configuration[i]]);
        }
        cJSON *leader = json_append_object(leaders);
        json_set(leader, "parameters", values);
        json_set_number(leader, "time_ns", trials->times[position]);
        json_set_measured(leader, "ratio",
                          trials->times[position] / trials->times[trials->ranking[0]]);
        json_set_number(leader, "trial", (double)position + 1);
    }
    return leaders;
}

/* The trials that differ from the best one in a single parameter. Only those isolate its effect:
 * the search does not sample evenly, so a mean over all trials would mix in the other parameters.
 */
typedef struct sensitivity {
    size_t parameter;
    size_t tried;
    size_t failed;
    double min_ratio; /* to the best time; NaN if none has a time */
    double max_ratio;
} sensitivity;

static sensitivity sensitivity_to(size_t parameter, const trial_log *trials, size_t center) {
    sensitivity found = {parameter, .min_ratio = NAN, .max_ratio = NAN};
    const uint32_t *best = configuration_at(&trials->tried, center);
    for (size_t i = 0; i < trials->tried.count; i++) {
        const uint32_t *other = configuration_at(&trials->tried, i);
        if (other[parameter] != best[parameter] &&
            configuration_changes(other, best, trials->tried.width) == 1) {
            double ratio = trials->times[i] / trials->times[center];
            found.tried++;
            found.failed += isnan(ratio) ? 1 : 0;
            found.min_ratio = fmin(found.min_ratio, ratio);
            found.max_ratio = fmax(found.max_ratio, ratio);
        }
    }
    return found;
}

/* The largest effect first, and unknown ones last. */
static int compare_effects(const void *first, const void *second) {
    const sensitivity *a = first;
    const sensitivity *b = second;
    double gap = fmax(b->max_ratio, 0) - fmax(a->max_ratio, 0);
    return gap < 0 || (gap == 0 && a->parameter < b->parameter) ? -1 : 1;
}

cJSON *tuning_sensitivity(const search_space *space, const trial_log *trials, size_t best) {
    sensitivity *all = allocate(space->count, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < space->count && tuning_leader_count(trials) > 0; i++) {
        if (space->parameters[i].values.count > 1) {
            all[count++] = sensitivity_to(i, trials, best);
        }
    }
    qsort(all, count, sizeof *all, compare_effects);
    cJSON *rows = must_have(cJSON_CreateArray());
    for (const sensitivity *each = all; each < all + count; each++) {
        cJSON *row = json_append_object(rows);
        json_set_text(row, "parameter", space->parameters[each->parameter].name);
        json_set_number(row, "tried", (double)each->tried);
        json_set_number(row, "failed", (double)each->failed);
        json_set_measured(row, "min_ratio", each->min_ratio);
        json_set_measured(row, "max_ratio", each->max_ratio);
    }
    free(all);
    return rows;
}

cJSON *tuning_summary(const search_space *space, const trial_log *trials) {
    cJSON *summary = must_have(cJSON_CreateObject());
    json_set_number(summary, "trials", (double)trials->tried.count);
    json_set_number(summary, "failed", (double)trials->failures);
    json_set(summary, "best", leaders_of(space, trials));
    json_set(summary, "sensitivity",
             tuning_sensitivity(space, trials, trials->tried.count > 0 ? trials->ranking[0] : 0));
    return summary;
}

void tuning_summary_add_optimum(cJSON *summary, size_t configurations, double optimum) {
    double best = json_number(cJSON_GetArrayItem(json_get(summary, "best"), 0), "time_ns");
    json_set_number(summary, "configurations", (double)configurations);
    json_set_number(summary, "optimum_ns", optimum);
    json_set_measured(summary, "ratio_to_optimum", best / optimum);
}
