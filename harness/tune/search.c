#include "tune/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/hash.h"
#include "support/memory.h"
#include "tune/candidates.h"
#include "tune/gaussian_process.h"

enum {
    RANDOM_TRIALS = 10,
    RANDOM_CANDIDATES = 256,
    LEADERS = 5,      /* the fastest trials, whose neighbours are candidates */
    REFINEMENTS = 2,  /* rounds that add the neighbours of the best candidates */
    REFINED_COUNT = 4 /* candidates per round */
};

struct tuning_search {
    search_space space;
    configuration_set enumerated;
    uint64_t seed;
    trial_log trials;
    gaussian_process *model; /* NULL in a full search */
};

tuning_search *tuning_search_create(const search_space *space, uint64_t seed, size_t budget) {
    tuning_search *self = allocate(1, sizeof *self);
    *self = (tuning_search){.space = *space, .seed = seed, .trials.tried.width = space->count};
    if (space->listed == NULL && space_combinations(space) <= MAX_ENUMERATED) {
        self->enumerated = space_enumerate(space);
        self->space.listed = &self->enumerated;
    }
    if (self->space.listed == NULL || self->space.listed->count > budget) {
        self->model = gaussian_process_create(space);
    }
    return self;
}

void tuning_search_free(tuning_search *self) {
    if (self->model != NULL) {
        gaussian_process_free(self->model);
    }
    configuration_set_free(&self->enumerated);
    trial_log_free(&self->trials);
    free(self);
}

double tuning_search_size(const tuning_search *self) {
    return self->space.listed != NULL ? (double)self->space.listed->count : NAN;
}

const trial_log *tuning_search_trials(const tuning_search *self) {
    return &self->trials;
}

static bool uses_model(const tuning_search *self) {
    return self->model != NULL && self->trials.tried.count >= RANDOM_TRIALS;
}

/* The positions of the trials that the model sees, fastest first. If there are too many, half are
 * the fastest, and half are spread evenly over the other ranks, with a new offset each time. */
static size_t select_trials(const trial_log *trials, size_t *positions) {
    size_t total = trials->tried.count;
    size_t count = total < MAX_OBSERVATIONS ? total : MAX_OBSERVATIONS;
    size_t fastest = count / 2;
    size_t offset = hash_at(0, total) % (total - fastest);
    for (size_t i = 0; i < count; i++) {
        size_t rank = i < fastest ? i
                                  : fastest + ((i - fastest) * (total - fastest) + offset) /
                                                  (count - fastest);
        positions[i] = trials->ranking[rank];
    }
    return count;
}

static bool are_tied(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

/* A score is a rank, scaled to a range of 1, so neither outliers nor failures need a time. Ties
 * share their mean rank. */
static void fit_model(tuning_search *self) {
    size_t positions[MAX_OBSERVATIONS];
    observation observations[MAX_OBSERVATIONS];
    size_t count = select_trials(&self->trials, positions);
    const double *times = self->trials.times;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && are_tied(times[positions[first]], times[positions[end]])) {
            end++;
        }
        for (size_t i = first; i < end; i++) {
            observations[i] = (observation){configuration_at(&self->trials.tried, positions[i]),
                                            0.5 - (double)(first + end) / (double)(2 * count)};
        }
    }
    gaussian_process_fit(self->model, observations, count);
}

void tuning_search_tell(tuning_search *self, const uint32_t *configuration, double time) {
    if (trial_log_add(&self->trials, configuration, time) && uses_model(self)) {
        fit_model(self);
    }
}

typedef struct ratings {
    double *values; /* for the first `count` candidates; -infinity once taken */
    size_t count;
} ratings;

static void rate_new(const tuning_search *self, const candidate_pool *pool, ratings *rated) {
    rated->values = must_have(reallocarray(rated->values, pool->found.count, sizeof(double)));
    gaussian_process_rate(self->model, &pool->found, rated->count, rated->values);
    rated->count = pool->found.count;
}

static size_t highest(const ratings *rated) {
    size_t best = 0;
    for (size_t i = 1; i < rated->count; i++) {
        best = rated->values[i] > rated->values[best] ? i : best;
    }
    return best;
}

/* Climbs towards the highest expected improvement. Returns a position in the pool. */
static size_t choose_by_model(const tuning_search *self, candidate_pool *pool) {
    ratings rated = {0};
    size_t best = 0;
    double best_rating = -INFINITY;
    for (size_t round = 0; round <= REFINEMENTS; round++) {
        rate_new(self, pool, &rated);
        if (rated.values[highest(&rated)] > best_rating) {
            best = highest(&rated);
            best_rating = rated.values[best];
        }
        for (size_t i = 0; i < REFINED_COUNT && round < REFINEMENTS; i++) {
            size_t center = highest(&rated);
            rated.values[center] = -INFINITY;
            candidates_add_near(pool, configuration_at(&pool->found, center));
        }
    }
    free(rated.values);
    return best;
}

bool tuning_search_ask(const tuning_search *self, const configuration_set *pending,
                       uint32_t *configuration) {
    const configuration_set *tried = &self->trials.tried;
    uint64_t key =
        hash_at(hash_at(self->seed, 0), tried->count + (pending != NULL ? pending->count : 0));
    candidate_pool pool = candidates_begin(&self->space, tried, pending, key);
    candidates_add_random(&pool, uses_model(self) ? RANDOM_CANDIDATES : 1);
    for (size_t rank = 0; rank < LEADERS && uses_model(self); rank++) {
        candidates_add_near(&pool, configuration_at(tried, self->trials.ranking[rank]));
    }
    candidates_add_any(&pool);
    bool found = pool.found.count > 0;
    if (found) {
        size_t chosen = uses_model(self) ? choose_by_model(self, &pool) : 0;
        memcpy(configuration, configuration_at(&pool.found, chosen),
               tried->width * sizeof *configuration);
    }
    candidates_free(&pool);
    return found;
}
