#include "explain/work_time.h"

#include <math.h>

/* Units in the SMs count for the SMs that would work if there were enough warps. */
double throughput_time(const case_pair *self, unsigned units, double share) {
    double working = fmin(1, self->slow.active_share * self->slow.kernel_ns / self->slow_ns);
    double most = 0;
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        double slow = self->slow.busy_ns[unit];
        double needed =
            slow / attainable_share((gpu_unit)unit) / (unit_is_in_sm((gpu_unit)unit) ? working : 1);
        needed = fmin(needed, self->slow_ns);
        if ((units >> unit & 1) != 0 && slow > 0) {
            double removable = fmin(share, 1 - self->fast.busy_ns[unit] / slow);
            most = fmax(most, needed - fmax(self->fast_ns, needed * (1 - removable)));
        }
    }
    return most;
}

double stall_time(const case_pair *self, unsigned kinds) {
    return fmax(self->slow_ns * workload_stall_share(&self->slow, kinds) -
                    self->fast_ns * workload_stall_share(&self->fast, kinds),
                0);
}

double work_time(const case_pair *self, double throughput_ns, double stall_ns, double growth) {
    double most = fmin(self->slow_ns * (1 - 1 / growth), self->slow_ns - self->fast_ns);
    return fmin(fmax(throughput_ns, stall_ns), most);
}

double growth_of(double slow, double fast) {
    return slow > fast ? slow / fast : 1;
}

double count_growth(const case_pair *self, unsigned kinds, line_count which) {
    return growth_of(workload_sum(&self->slow, kinds, which),
                     workload_sum(&self->fast, kinds, which));
}

double line_instructions(const source_line *row) {
    return line_get(row, LINE_INSTRUCTIONS);
}

void add_work_causes(const case_pair *self, cause_list *causes) {
    add_memory_causes(self, causes);
    add_arithmetic_causes(self, causes);
    add_short_thread_cause(self, causes);
}
