#include "explain/units.h"

#include <math.h>

#include "support/memory.h"

/* A peak per cycle is a constant of the GPU. One per second would rest on counters from two
 * passes, which can differ by a quarter. */
#define WORK(metric) metric, metric ".peak_sustained"

static const struct {
    const char *name;
    const char *metric;
    const char *peak;
} UNITS[UNIT_COUNT] = {
    [UNIT_DRAM] = {"DRAM bandwidth", "dram__bytes.sum"},
    [UNIT_L2] = {"L2 lookups", WORK("lts__t_tag_requests.max")},
    [UNIT_L2_ATOMICS] = {"atomics in L2", WORK("lts__d_atomic_input_cycles_active.max")},
    [UNIT_L2_REQUESTS] = {"requests to L2", WORK("l1tex__m_l1tex2xbar_req_cycles_active.sum")},
    [UNIT_L1] = {"L1 and shared memory", WORK("l1tex__data_pipe_lsu_wavefronts.sum")},
    [UNIT_LOAD_STORE] = {"the load and store unit", WORK("sm__inst_executed_pipe_lsu.sum")},
    [UNIT_ISSUE] = {"instruction issue", WORK("smsp__inst_executed.sum")},
    [UNIT_FMA] = {"the FMA pipe", WORK("sm__pipe_fma_cycles_active.sum")},
    [UNIT_FMA_HEAVY] = {"the FMA heavy pipe", WORK("sm__pipe_fmaheavy_cycles_active.sum")},
    [UNIT_ALU] = {"the integer and logic pipe", WORK("sm__pipe_alu_cycles_active.sum")},
    [UNIT_SPECIAL] = {"special functions and conversions", WORK("sm__inst_executed_pipe_xu.sum")},
    [UNIT_FP64] = {"the fp64 pipe", WORK("sm__pipe_fp64_cycles_active.sum")},
    [UNIT_TENSOR] = {"the tensor cores", WORK("sm__pipe_tensor_cycles_active.sum")},
};

text_list metric_names(void) {
    text_list names = {0};
    text_list_add_words(&names, (const char *[]){METRIC_DRAM_READ, METRIC_L2_READ_SECTORS,
                                                 METRIC_ACTIVE_CYCLES, METRIC_MAX_ACTIVE_CYCLES,
                                                 METRIC_WARP_CYCLES, METRIC_MAX_WARPS, NULL});
    for (size_t i = 0; i < LENGTH(UNITS); i++) {
        text_list_add_words(&names, (const char *[]){UNITS[i].metric, UNITS[i].peak, NULL});
    }
    return names;
}

const char *unit_name(gpu_unit unit) {
    return UNITS[unit].name;
}

bool unit_is_in_sm(gpu_unit unit) {
    return unit >= UNIT_L2_REQUESTS;
}

double unit_work(const case_result *self, gpu_unit unit) {
    return counts_metric(&self->counts, UNITS[unit].metric);
}

double run_cycles_per_ns(const run_info *info) {
    double megahertz = NAN;
    for (size_t i = 0; i < info->clocks.count; i++) {
        megahertz = fmax(megahertz, info->clocks.items[i].settled_sm_mhz);
    }
    return (megahertz > 0 ? megahertz : info->gpu.max_sm_mhz) / 1000;
}

static double dram_ceiling(const case_result *self, const gpu_ceilings *ceilings) {
    double read_share = counts_metric(&self->counts, METRIC_DRAM_READ) / unit_work(self, UNIT_DRAM);
    return read_share > 0.9   ? ceilings->read_bytes
           : read_share < 0.1 ? ceilings->write_bytes
                              : ceilings->copy_bytes;
}

double unit_busy_ns(const case_result *self, const run_info *info, gpu_unit unit) {
    double per_ns = unit == UNIT_DRAM
                        ? dram_ceiling(self, &info->ceilings) * 1e-9
                        : counts_metric(&self->counts, UNITS[unit].peak) * run_cycles_per_ns(info);
    return per_ns > 0 ? unit_work(self, unit) / per_ns : NAN;
}
