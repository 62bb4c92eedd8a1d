/* The time that a call loses outside its kernels' work. It needs only the trace. */
#include <math.h>

#include "explain/pair.h"

/* Typical costs, which only divide the measured idle time among the things that differ. None is
 * given more than MAX_COST_FACTOR times its own. */
static const double LAUNCH_NS = 2500;
static const double SYNCHRONIZATION_NS = 10000;
static const double ALLOCATION_NS = 50000;
static const double PAGEABLE_BYTES_PER_NS = 10;
static const double MAX_COST_FACTOR = 5;

/* As KERNEL_START_NS, for a copy. */
static const double COPY_START_NS = 2000;

/* A smaller copy costs its latency, whatever the memory. */
static const double MIN_PAGEABLE_BYTES = 65536;

static double excess(double slow, double fast) {
    return fmax(slow - fast, 0);
}

static double extra_pageable_bytes(const case_pair *self) {
    double bytes = excess(self->slow.result->pageable_bytes, self->fast.result->pageable_bytes);
    return bytes >= MIN_PAGEABLE_BYTES ? bytes : 0;
}

static void add_launches(const case_pair *self, cause_list *causes, double nanoseconds) {
    const case_result *slow = self->slow.result;
    const case_result *fast = self->fast.result;
    cause found = {CAUSE_LAUNCHES, nanoseconds, .title = "more launches"};
    if (slow->launches + slow->copies <= fast->launches + fast->copies) {
        cause_add(causes, found, "%.0f launch calls on the host against %.0f", slow->launch_calls,
                  fast->launch_calls);
    } else {
        cause_add(causes, found, "%.0f kernels%s against %.0f", slow->launches + slow->copies,
                  slow->copies > 0 ? ", copies and fills" : "", fast->launches + fast->copies);
    }
}

static void add_pageable(const case_pair *self, cause_list *causes, double nanoseconds) {
    cause_add(causes, (cause){CAUSE_PAGEABLE, nanoseconds, .title = "pageable host memory"},
              "%s copied through it against %s",
              bytes_label(self->slow.result->pageable_bytes).text,
              bytes_label(self->fast.result->pageable_bytes).text);
}

/* Freeing memory synchronizes too, which is the allocation's cost. */
static void explain_idle_time(const case_pair *self, cause_list *causes) {
    const case_result *slow = self->slow.result;
    const case_result *fast = self->fast.result;
    double allocations = excess(slow->allocations, fast->allocations);
    double allocating = allocations > 0 ? excess(slow->allocation_ns, fast->allocation_ns) : 0;
    allocating =
        isnan(slow->allocation_ns + fast->allocation_ns) ? allocations * ALLOCATION_NS : allocating;
    double waiting =
        SYNCHRONIZATION_NS * excess(slow->synchronizations - allocations, fast->synchronizations);
    double launching =
        LAUNCH_NS * fmax(excess(slow->launches + slow->copies, fast->launches + fast->copies),
                         excess(slow->launch_calls, fast->launch_calls));
    double staging = extra_pageable_bytes(self) / PAGEABLE_BYTES_PER_NS;
    double scale = fmin(excess(self->slow.idle_ns, self->fast.idle_ns) /
                            (allocating + waiting + launching + staging),
                        MAX_COST_FACTOR);
    cause_add(causes,
              (cause){CAUSE_ALLOCATION, scale * allocating, .title = "allocation in the call"},
              "%.0f allocation%s against %.0f", slow->allocations,
              slow->allocations == 1 ? "" : "s", fast->allocations);
    cause_add(causes,
              (cause){CAUSE_SYNCHRONIZATION, scale * waiting, .title = "host synchronization"},
              "%.0f wait%s for the GPU against %.0f", slow->synchronizations,
              slow->synchronizations == 1 ? "" : "s", fast->synchronizations);
    add_launches(self, causes, scale * launching);
    add_pageable(self, causes, scale * staging);
}

static void explain_copy_time(const case_pair *self, cause_list *causes) {
    const case_result *slow = self->slow.result;
    const case_result *fast = self->fast.result;
    double left = excess(self->slow.copy_ns, self->fast.copy_ns);
    if (extra_pageable_bytes(self) > 0) {
        double if_pinned =
            fmax(slow->pageable_bytes / self->slow.info->ceilings.transfer_bytes * 1e9, 0);
        double lost = fmin(excess(self->slow.copy_ns, if_pinned), left);
        add_pageable(self, causes, lost);
        left -= lost;
    }
    double starting = fmin(left, COPY_START_NS * excess(slow->copies, fmax(fast->copies, 1)));
    add_launches(self, causes, starting);
    left -= starting;
    double extra_share = excess(slow->copied_bytes, fast->copied_bytes) / slow->copied_bytes;
    cause_add(causes,
              (cause){CAUSE_TRAFFIC,
                      extra_share > 0 ? fmin(left, extra_share * self->slow.copy_ns) : 0,
                      .title = "more copies"},
              "%s copied or filled against %s", bytes_label(slow->copied_bytes).text,
              bytes_label(fast->copied_bytes).text);
}

void add_host_causes(case_pair *self, cause_list *causes) {
    explain_idle_time(self, causes);
    explain_copy_time(self, causes);
    self->fast_ns = self->fast.kernel_ns;
    double lost = excess(self->slow.kernel_ns, self->fast_ns);
    double starting = fmin(
        lost, KERNEL_START_NS * excess(self->slow.result->launches, self->fast.result->launches));
    add_launches(self, causes, starting);
    self->slow_ns = self->fast_ns + lost - starting;
}
