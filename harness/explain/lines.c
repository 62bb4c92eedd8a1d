/* Chooses the source line of a cause. */
#include <math.h>

#include "explain/pair.h"

/* A line that both cases share keeps this much of its score, in case there is no other. */
static const double MIN_SHARED_SCORE = 0.02;

static double score_line(const workload *self, const source_line *line, unsigned kinds,
                         line_score *score) {
    const case_counts *all = &self->result->counts;
    double total = 0;
    for (size_t i = 0; i < all->line_count; i++) {
        if ((kinds >> self->kinds[i] & 1) != 0 && same_source_line(&all->lines[i], line)) {
            total += fmax(score(&all->lines[i]), 0);
        }
    }
    return total;
}

const source_line *find_line(const case_pair *self, unsigned kinds, line_score *score) {
    const case_counts *all = &self->slow.result->counts;
    const source_line *best = NULL;
    double best_total = 0;
    for (size_t i = 0; i < all->line_count; i++) {
        const source_line *row = &all->lines[i];
        if ((kinds >> self->slow.kinds[i] & 1) == 0 || !(score(row) > 0)) {
            continue;
        }
        double total = score_line(&self->slow, row, kinds, score);
        total = fmax(total - score_line(&self->fast, row, kinds, score), MIN_SHARED_SCORE * total);
        if (best == NULL || total > best_total ||
            (total == best_total && score(row) > score(best))) {
            best = row;
            best_total = total;
        }
    }
    return best;
}

const source_line *if_located(const source_line *row) {
    return row != NULL && row->file != NULL && row->line > 0 ? row : NULL;
}
