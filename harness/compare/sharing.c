/* A few rounds give a poor estimate of a case's variance. Related cases with similar times improve
 * it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/comparison.h"
#include "support/memory.h"

static const double SIMILAR_TIME_RATIO = 4;

static const double BORROWED_FREEDOM = 6;
static const double MAX_BORROWED_RATIO = 9;

static const double HIGH_QUANTILE = 0.9;

enum { HOST_NEIGHBORS = 8, MIN_HOST_NEIGHBORS = 4, FEW_ROUNDS = 3, MIN_GROUP = 5 };

typedef struct neighbor {
    match *of;
    double variance[2]; /* of each side, before any sharing */
    double
        trimmed_variance; /* of the new side without its slowest round; for host-dependent times */
    bool was_raised;
} neighbor;

typedef int grouping(const match *a, const match *b);

static int by_variant(const match *a, const match *b) {
    int order = (a->of > b->of) - (a->of < b->of);
    order = order != 0 ? order : strcmp(a->next->suite, b->next->suite);
    return order != 0 ? order : strcmp(a->next->variant, b->next->variant);
}

static int by_host_use(const match *a, const match *b) {
    int order = (a->of > b->of) - (a->of < b->of);
    order = order != 0 ? order : match_depends_on_host(a) - match_depends_on_host(b);
    return order != 0 ? order : (int)a->next->runs_on - (int)b->next->runs_on;
}

static int by_group_and_time(const void *a, const void *b, void *group) {
    const match *left = ((const neighbor *)a)->of;
    const match *right = ((const neighbor *)b)->of;
    int order = (*(grouping **)group)(left, right);
    order =
        order != 0 ? order : (left->base_ns > right->base_ns) - (left->base_ns < right->base_ns);
    return order != 0 ? order : strcmp(left->id, right->id);
}

static size_t rounds_of(const match *self, size_t which) {
    return (which == BASE_SIDE ? self->base : self->next)->round_count;
}

/* Cases whose variances differ too much are not pooled. */
static void borrow(const neighbor *into, const neighbor *from) {
    for (size_t i = 0; i < 2; i++) {
        round_noise *noise = &into->of->noise[i];
        double own = fmax(into->variance[i], noise->min);
        double other = fmax(from->variance[i], noise->min);
        if (fabs(log(other / own)) <= log(MAX_BORROWED_RATIO)) {
            double weight = fmin(BORROWED_FREEDOM, (double)rounds_of(from->of, i) - 1);
            noise->variance =
                (noise->freedom * noise->variance + weight * other) / (noise->freedom + weight);
            noise->freedom += weight;
        }
    }
}

static void borrow_from_neighbors(neighbor *variant, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (variant[i].of->base_ns < SIMILAR_TIME_RATIO * variant[i - 1].of->base_ns) {
            borrow(&variant[i - 1], &variant[i]);
            borrow(&variant[i], &variant[i - 1]);
        }
    }
}

/* The caller frees them. */
static double *sorted_variances(const neighbor *group, size_t count, size_t which) {
    double *variances = allocate(count, sizeof *variances);
    for (size_t i = 0; i < count; i++) {
        variances[i] = group[i].variance[which];
    }
    sort_numbers(variances, count);
    return variances;
}

/* Two or three rounds often agree by chance, so their variance is at least the median of the
 * smallest group that is large enough: the variant's cases, or the kind's. */
static void raise_few_rounds(neighbor *group, size_t count) {
    for (size_t which = 0; count >= MIN_GROUP && which < 2; which++) {
        double *variances = sorted_variances(group, count, which);
        for (neighbor *each = group; each < group + count; each++) {
            round_noise *noise = &each->of->noise[which];
            if (!each->was_raised && rounds_of(each->of, which) <= FEW_ROUNDS) {
                noise->variance = fmax(noise->variance, variances[count / 2]);
            }
            each->was_raised |= which == NEW_SIDE;
        }
        free(variances);
    }
}

/* The assumed variance is at least the kind's mean, unless a few wild cases dominate that. */
static void raise_assumed(neighbor *kind, size_t count) {
    for (size_t which = 0; count >= MIN_GROUP && which < 2; which++) {
        double *variances = sorted_variances(kind, count, which);
        double high = variances[(size_t)(HIGH_QUANTILE * (double)(count - 1))];
        double mean = fmin(mean_of(variances, count), high);
        for (size_t i = 0; i < count; i++) {
            kind[i].of->noise[which].assumed = fmax(kind[i].of->noise[which].assumed, mean);
        }
        free(variances);
    }
}

/* The start of the `length` consecutive cases that are nearest to case `i`, by ratio of times. */
static size_t first_of_nearest(const neighbor *kind, size_t count, size_t i, size_t length) {
    double own = kind[i].of->base_ns;
    size_t first = i;
    for (size_t end = i + 1; end - first < length;) {
        if (first > 0 &&
            (end == count || own / kind[first - 1].of->base_ns < kind[end].of->base_ns / own)) {
            first--;
        } else {
            end++;
        }
    }
    return first;
}

/* A shared host stays at one speed for many seconds, so a case can look steady in both runs by
 * chance. Its neighbors are the controls. */
static void raise_to_host_noise(neighbor *kind, size_t count) {
    size_t length = count <= HOST_NEIGHBORS ? count : HOST_NEIGHBORS + 1;
    for (size_t i = 0; match_depends_on_host(kind->of) && i < count; i++) {
        double near[2][HOST_NEIGHBORS];
        size_t found = 0;
        size_t first = first_of_nearest(kind, count, i, length);
        for (size_t j = first; j < first + length; j++) {
            if (j != i) {
                near[BASE_SIDE][found] = kind[j].variance[BASE_SIDE];
                near[NEW_SIDE][found++] = kind[j].trimmed_variance;
            }
        }
        double usual = fmax(median_of(near[BASE_SIDE], found), median_of(near[NEW_SIDE], found));
        for (size_t which = 0; found >= MIN_HOST_NEIGHBORS && which < 2; which++) {
            kind[i].of->noise[which].min = fmax(kind[i].of->noise[which].min, usual);
        }
    }
}

/* Each group is in order of time. */
static void for_each_group(neighbor *all, size_t count, grouping *group,
                           void (*share)(neighbor *members, size_t count)) {
    qsort_r(all, count, sizeof *all, by_group_and_time, &group);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && group(all[first].of, all[end].of) == 0) {
            end++;
        }
        share(all + first, end - first);
    }
}

static double variance_without_slowest(const case_result *each) {
    round_logs logs = case_round_logs(each, NULL);
    sort_numbers(logs.values, logs.count);
    double variance = logs.count > 2 ? variance_of(logs.values, logs.count - 1) : 0;
    free(logs.values);
    return variance;
}

void comparison_share_noise(comparison *self) {
    neighbor *all = allocate(self->count, sizeof *all);
    size_t count = 0;
    for (match *each = self->matches; each < self->matches + self->count; each++) {
        if (match_has_times(each) && each->base->round_count > 1 && each->next->round_count > 1) {
            all[count++] = (neighbor){
                each,
                {each->noise[BASE_SIDE].variance, each->noise[NEW_SIDE].variance},
                match_depends_on_host(each) ? variance_without_slowest(each->next) : NAN};
        }
    }
    for_each_group(all, count, by_variant, borrow_from_neighbors);
    for_each_group(all, count, by_variant, raise_few_rounds);
    for_each_group(all, count, by_host_use, raise_few_rounds);
    for_each_group(all, count, by_host_use, raise_assumed);
    if (!self->paired) {
        for_each_group(all, count, by_host_use, raise_to_host_noise);
    }
    free(all);
}
