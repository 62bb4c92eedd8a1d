/* More work in global, shared or local memory. */
#include <math.h>

#include "explain/work_time.h"

enum { SECTOR_BYTES = 32, SECTORS_PER_LINE = 4 };

#define CACHE_UNITS (UNIT(DRAM) | UNIT(L2) | UNIT(L2_REQUESTS))
#define SHARED_KINDS (KIND(SHARED) | GLOBAL_KINDS)

/* Hardware counters of the caches differ this much between equal calls. */
static const double MIN_MISS_GROWTH = 1.1;

/* DRAM that is busy for less of the time than this does not tell misses from noise. */
static const double MIN_DRAM_SHARE = 0.2;

static double excess_sectors(const source_line *row) {
    return line_get(row, LINE_SECTORS) - line_get(row, LINE_IDEAL_SECTORS);
}

static double tag_lookups(const source_line *row) {
    return line_get(row, LINE_TAG_LOOKUPS);
}

static double ideal_sectors(const source_line *row) {
    return line_get(row, LINE_IDEAL_SECTORS);
}

static double excess_wavefronts(const source_line *row) {
    return line_get(row, LINE_WAVEFRONTS) - line_get(row, LINE_IDEAL_WAVEFRONTS);
}

static double local_sectors(const source_line *row) {
    return line_get(row, LINE_LOCAL_SECTORS);
}

static double active_threads(const source_line *row) {
    return line_get(row, LINE_THREAD_INSTRUCTIONS);
}

static double sectors_or_samples(const source_line *row) {
    return line_samples(row) > 0 ? line_samples(row) : line_get(row, LINE_SECTORS) * 1e-9;
}

static double ratio_of(const workload *self, unsigned kinds, line_count amount, line_count per) {
    return workload_sum(self, kinds, amount) / workload_sum(self, kinds, per);
}

/* Where the faster case has no such instructions, it counts as ideal. */
static double waste_growth(const case_pair *self, unsigned kinds, line_count amount,
                           line_count ideal) {
    return growth_of(
        ratio_of(&self->slow, kinds, amount, ideal),
        fmax(ratio_of(&self->fast, kinds, amount, ideal), amount == LINE_TAG_LOOKUPS ? 0 : 1));
}

/* A request needs one cache line however narrow it is, so only further lines are waste. */
static double cache_line_growth(const case_pair *self) {
    return fmin(waste_growth(self, GLOBAL_KINDS, LINE_TAG_LOOKUPS, LINE_SECTORS),
                fmax(ratio_of(&self->slow, GLOBAL_KINDS, LINE_TAG_LOOKUPS, LINE_INSTRUCTIONS), 1));
}

/* The share of the L1 cache's wavefronts that some of them are. */
static double l1_share(const workload *self, double wavefronts) {
    return fmin(wavefronts / unit_work(self->result, UNIT_L1), 1);
}

static void add_uncoalesced(const case_pair *self, cause_list *causes, double nanoseconds,
                            line_count which) {
    const source_line *row =
        find_line(self, GLOBAL_KINDS, which == LINE_SECTORS ? excess_sectors : tag_lookups);
    if (row == NULL) {
        return;
    }
    double own = line_get(row, which) / line_instructions(row);
    double other = ratio_of(&self->fast, 1U << row->kind, which, LINE_INSTRUCTIONS);
    double ideal = ideal_sectors(row) / line_instructions(row);
    ideal = which == LINE_SECTORS ? ideal : ceil(ideal / SECTORS_PER_LINE);
    /* The other case's requests may be wider, and so rightly have more sectors. */
    bool is_comparable = which == LINE_SECTORS ? fabs(other - ideal) < ideal / 2 : other < own;
    cause_add(
        causes,
        (cause){CAUSE_UNCOALESCED, nanoseconds, .at = if_located(row),
                .title = row->kind == KIND_STORE ? "uncoalesced stores" : "uncoalesced loads"},
        "%.3g %s per request against %s%.3g", own,
        which == LINE_SECTORS ? "sectors" : "cache lines", is_comparable ? "" : "an ideal ",
        is_comparable ? fmax(other, 0) : ideal);
}

static double l2_read_bytes(const workload *self) {
    return SECTOR_BYTES * counts_metric(&self->result->counts, METRIC_L2_READ_SECTORS);
}

static double dram_growth(const case_pair *self) {
    return self->slow.busy_ns[UNIT_DRAM] > MIN_DRAM_SHARE * self->slow_ns
               ? growth_of(unit_work(self->slow.result, UNIT_DRAM),
                           unit_work(self->fast.result, UNIT_DRAM))
               : 1;
}

static double l2_growth(const case_pair *self) {
    return growth_of(l2_read_bytes(&self->slow), l2_read_bytes(&self->fast));
}

static void add_cache_misses(const case_pair *self, cause_list *causes, double nanoseconds) {
    cause found = {CAUSE_CACHE_MISSES, nanoseconds,
                   .at = if_located(find_line(self, GLOBAL_KINDS, sectors_or_samples)),
                   .title = "cache misses"};
    if (dram_growth(self) > MIN_MISS_GROWTH) {
        cause_add(causes, found, "%s of DRAM traffic against %s",
                  bytes_label(unit_work(self->slow.result, UNIT_DRAM)).text,
                  bytes_label(unit_work(self->fast.result, UNIT_DRAM)).text);
    } else {
        cause_add(causes, found, "%s read from L2 against %s",
                  bytes_label(l2_read_bytes(&self->slow)).text,
                  bytes_label(l2_read_bytes(&self->fast)).text);
    }
}

static label requested_bytes(const workload *self) {
    return bytes_label(SECTOR_BYTES * workload_sum(self, GLOBAL_KINDS, LINE_IDEAL_SECTORS));
}

/* What reaches L2 and DRAM is a product: the bytes requested, the sectors per byte, and the misses
 * per sector. More sectors also crowd the caches, so their growth is taken from the misses twice
 * more. Only where none of these grew do more cache lines, or more requests, count. */
static void explain_global_memory(const case_pair *self, cause_list *causes,
                                  double other_sectors_share) {
    double bytes = log(fmin(count_growth(self, GLOBAL_KINDS, LINE_IDEAL_SECTORS), 1e6));
    double waste = log(waste_growth(self, GLOBAL_KINDS, LINE_SECTORS, LINE_IDEAL_SECTORS));
    double misses = log(fmin(fmax(dram_growth(self), l2_growth(self)), 1e6));
    double own_misses = misses - 3 * (bytes + waste);
    own_misses = own_misses > log(MIN_MISS_GROWTH) && other_sectors_share < 0.25 ? own_misses : 0;
    bool has_cause = bytes + waste + own_misses > log(MIN_MISS_GROWTH);
    double lines = has_cause ? 0 : log(cache_line_growth(self));
    double requests = has_cause || lines > bytes + waste + log(MIN_MISS_GROWTH)
                          ? 0
                          : log(count_growth(self, GLOBAL_KINDS, LINE_INSTRUCTIONS)) - bytes;
    lines = lines > log(MIN_MISS_GROWTH) && isfinite(lines) ? lines : 0;
    requests = requests > log(MIN_MISS_GROWTH) && isfinite(requests) ? requests : 0;
    double total = bytes + waste + own_misses + lines + requests;

    double shared = workload_sum(&self->slow, ALL_KINDS, LINE_WAVEFRONTS);
    double share = 1 - other_sectors_share;
    double throughput =
        fmax(throughput_time(self, CACHE_UNITS, share),
             throughput_time(self, UNIT(L1), share * (1 - l1_share(&self->slow, shared))));
    double scale = work_time(self, throughput, stall_time(self, GLOBAL_KINDS),
                             exp(fmax(total, has_cause ? misses : 0))) /
                   total;
    add_uncoalesced(self, causes, scale * waste, LINE_SECTORS);
    add_uncoalesced(self, causes, scale * lines, LINE_TAG_LOOKUPS);
    add_cache_misses(self, causes, scale * own_misses);
    cause_add(causes,
              (cause){CAUSE_TRAFFIC, scale * bytes,
                      .at = if_located(find_line(self, GLOBAL_KINDS, ideal_sectors)),
                      .title = "more memory traffic"},
              "%s requested against %s", requested_bytes(&self->slow).text,
              requested_bytes(&self->fast).text);
    cause_add(causes,
              (cause){CAUSE_INSTRUCTIONS, scale * requests,
                      .at = if_located(find_line(self, GLOBAL_KINDS, line_instructions)),
                      .title = "narrower accesses"},
              "%s loads and stores for the same bytes, against %s",
              count_label(workload_sum(&self->slow, GLOBAL_KINDS, LINE_INSTRUCTIONS)).text,
              count_label(workload_sum(&self->fast, GLOBAL_KINDS, LINE_INSTRUCTIONS)).text);
}

static void explain_bank_conflicts(const case_pair *self, cause_list *causes) {
    double growth = waste_growth(self, SHARED_KINDS, LINE_WAVEFRONTS, LINE_IDEAL_WAVEFRONTS);
    const source_line *row = find_line(self, SHARED_KINDS, excess_wavefronts);
    if (row == NULL) {
        return;
    }
    double stalls =
        fmin(stall_time(self, KIND(SHARED)),
             self->slow_ns * workload_stall_share(&self->slow, KIND(SHARED)) * (1 - 1 / growth));
    double replays = workload_sum(&self->slow, SHARED_KINDS, LINE_WAVEFRONTS) * (1 - 1 / growth);
    double time = work_time(self, throughput_time(self, UNIT(L1), l1_share(&self->slow, replays)),
                            stalls, growth);
    cause_add(causes,
              (cause){CAUSE_BANK_CONFLICTS, time, .at = if_located(row), .title = "bank conflicts"},
              "%.3g wavefronts per shared-memory request against an ideal %.3g",
              line_get(row, LINE_WAVEFRONTS) / line_instructions(row),
              line_get(row, LINE_IDEAL_WAVEFRONTS) / line_instructions(row));
}

static void explain_local_memory(const case_pair *self, cause_list *causes, double share) {
    double slow = workload_sum(&self->slow, ALL_KINDS, LINE_LOCAL_SECTORS);
    double fast = workload_sum(&self->fast, ALL_KINDS, LINE_LOCAL_SECTORS);
    double time = work_time(self, throughput_time(self, CACHE_UNITS | UNIT(L1), share),
                            stall_time(self, KIND(LOCAL)), growth_of(slow, fast));
    cause_add(causes,
              (cause){CAUSE_LOCAL_MEMORY, time,
                      .at = if_located(find_line(self, ALL_KINDS, local_sectors)),
                      .title = "local memory"},
              "%s of spills and local arrays moved against %s",
              bytes_label(SECTOR_BYTES * slow).text, bytes_label(SECTOR_BYTES * fast).text);
}

static void explain_global_atomics(const case_pair *self, cause_list *causes) {
    double slow = self->slow.busy_ns[UNIT_L2_ATOMICS];
    double fast = self->fast.busy_ns[UNIT_L2_ATOMICS];
    double threads = workload_sum(&self->slow, KIND(ATOMIC), LINE_THREAD_INSTRUCTIONS);
    double growth = fmax(growth_of(slow, MIN_MISS_GROWTH * fast),
                         count_growth(self, KIND(ATOMIC), LINE_THREAD_INSTRUCTIONS));
    double time = work_time(self, throughput_time(self, UNIT(L2_ATOMICS), 1),
                            stall_time(self, KIND(ATOMIC)), growth);
    cause_add(causes,
              (cause){CAUSE_ATOMICS, threads > 0 ? time : 0,
                      .at = if_located(find_line(self, KIND(ATOMIC), active_threads)),
                      .title = "contended atomics"},
              "%s atomics keep one L2 slice busy for %s, against %s for %s",
              count_label(threads).text, time_label(slow).text,
              count_label(workload_sum(&self->fast, KIND(ATOMIC), LINE_THREAD_INSTRUCTIONS)).text,
              time_label(fast).text);
}

static void explain_shared_atomics(const case_pair *self, cause_list *causes) {
    double slow = workload_sum(&self->slow, KIND(SHARED_ATOMIC), LINE_WAVEFRONTS);
    double fast = workload_sum(&self->fast, KIND(SHARED_ATOMIC), LINE_WAVEFRONTS);
    double time =
        work_time(self, throughput_time(self, UNIT(L1), l1_share(&self->slow, slow - fast)),
                  stall_time(self, KIND(SHARED_ATOMIC)), growth_of(slow, fast));
    cause_add(causes,
              (cause){CAUSE_ATOMICS, time,
                      .at = if_located(find_line(self, KIND(SHARED_ATOMIC), line_instructions)),
                      .title = "contended shared-memory atomics"},
              "%s wavefronts, with their retries, against %s", count_label(slow).text,
              count_label(fast).text);
}

/* Loads also wait behind atomics and local memory, which then explain that time. */
void add_memory_causes(const case_pair *self, cause_list *causes) {
    const workload *slow = &self->slow;
    double local = workload_sum(slow, ALL_KINDS, LINE_LOCAL_SECTORS);
    double atomic = workload_sum(slow, KIND(ATOMIC), LINE_SECTORS);
    double all = fmax(local + workload_sum(slow, ALL_KINDS, LINE_SECTORS), 1);
    explain_local_memory(self, causes,
                         local / (all + workload_sum(slow, ALL_KINDS, LINE_WAVEFRONTS)));
    explain_global_atomics(self, causes);
    explain_shared_atomics(self, causes);
    explain_bank_conflicts(self, causes);
    case_pair rest = *self;
    rest.slow_ns = fmax(self->fast_ns, self->slow_ns - causes->items[CAUSE_ATOMICS].nanoseconds);
    explain_global_memory(&rest, causes, (local + atomic) / all);
}
