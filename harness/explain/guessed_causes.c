/* What the launches and the machine code suggest, where nothing was counted. Code need not run, so
 * the shares of the time here only order the guesses, by how often each is right. */
#include <math.h>

#include "explain/pair.h"

static const double TENSOR_SHARE = 0.8;
static const double LOCAL_SHARE = 0.6;
static const double FP64_SHARE = 0.5;
static const double OCCUPANCY_SHARE = 0.4;

/* Above this, more warps seldom help. */
static const double LOW_OCCUPANCY = 0.34;

/* A run from before the machine code was read has no rows, which must not pass for no such code. */
static bool has_code(const case_result *self) {
    bool known = !isnan(self->busy_ns);
    for (size_t i = 0; i < self->kernel_count; i++) {
        known &= self->kernels[i].code_hash != NULL;
    }
    return known;
}

static double code_of(const source_line *row) {
    return line_get(row, LINE_CODE);
}

/* sinf and cosf have both kinds of instruction, on a path for huge arguments that seldom runs. */
static double code_in_use(const workload *self, instruction_kind kind) {
    const case_counts *all = &self->result->counts;
    double total = 0;
    for (const source_line *row = all->lines; row < all->lines + all->line_count; row++) {
        bool has_both = false;
        for (size_t i = 0; row->kind == kind && row->file != NULL && i < all->line_count; i++) {
            has_both |= all->lines[i].kind == (kind == KIND_FP64 ? KIND_LOCAL : KIND_FP64) &&
                        code_of(&all->lines[i]) > 0 && same_source_line(&all->lines[i], row);
        }
        total += row->kind == kind && !has_both ? code_of(row) : 0;
    }
    return total;
}

static void guess_from_code(const case_pair *self, cause_list *causes, cause found,
                            instruction_kind kind) {
    double slow = code_in_use(&self->slow, kind);
    double fast = code_in_use(&self->fast, kind);
    found.is_guess = true;
    found.at = kind != KIND_TENSOR ? if_located(find_line(self, 1U << kind, code_of)) : NULL;
    if (kind == KIND_TENSOR ? slow == 0 && fast > 0 : slow > 2 * fast) {
        cause_add(causes, found, "%.0f such instruction%s in its machine code against %.0f", slow,
                  slow == 1 ? "" : "s", fast);
    }
}

static void guess_from_frames(const kernel_summary *slow, const kernel_summary *fast,
                              cause_list *causes, double nanoseconds) {
    if (slow->local_bytes > 2 * fast->local_bytes) {
        cause_add(causes, (cause){CAUSE_LOCAL_MEMORY, nanoseconds, true, .title = "local memory"},
                  "%s per thread against %s", bytes_label(slow->local_bytes).text,
                  bytes_label(fast->local_bytes).text);
    }
}

void add_guessed_causes(const case_pair *self, cause_list *causes) {
    double lost = self->slow_ns - self->fast_ns;
    launch_limits slow = launch_limits_of(&self->slow);
    launch_limits fast = launch_limits_of(&self->fast);
    if (slow.longest == NULL || fast.longest == NULL) {
        return;
    }
    if (has_code(self->slow.result) && has_code(self->fast.result)) {
        guess_from_code(
            self, causes,
            (cause){CAUSE_TENSOR_CORES, TENSOR_SHARE * lost, .title = "no tensor cores"},
            KIND_TENSOR);
        guess_from_code(self, causes,
                        (cause){CAUSE_LOCAL_MEMORY, LOCAL_SHARE * lost, .title = "local memory"},
                        KIND_LOCAL);
        guess_from_code(self, causes,
                        (cause){CAUSE_FP64, FP64_SHARE * lost, .title = "double precision"},
                        KIND_FP64);
    } else {
        guess_from_frames(slow.longest, fast.longest, causes, LOCAL_SHARE * lost);
    }
    if (slow.warps > fast.warps / 2) {
        return;
    }
    if (slow.small_grid_share > 0.5) {
        double share = fmin(log(fast.warps / slow.warps) / log(self->slow_ns / self->fast_ns), 1);
        add_small_grid(self, slow.smallest_grid, causes,
                       (cause){.nanoseconds = share * lost, .is_guess = true});
    } else if (slow.longest->occupancy < LOW_OCCUPANCY) {
        add_occupancy(self, slow.longest, causes,
                      (cause){.nanoseconds = OCCUPANCY_SHARE * lost, .is_guess = true});
    }
}
