#include "results/fields.h"

#include "results/case_result.h"
#include "support/memory.h"

const char *const STATUS_NAMES[] = {"",      "ok",      "skipped", "wrong",
                                    "error", "crashed", "timeout", NULL};
const char *const METRIC_NAMES[] = {"", "gpu", "wall", NULL};
const char *const TIMER_NAMES[] = {"", "cupti", "events", NULL};
static const char *const INPUTS_NAMES[] = {"",      "fixed",   "generated", "setup_generated",
                                           "setup", "altered", NULL};
static const char *const CHECKED_NAMES[] = {"", "full", "subset", "no", NULL};
static const char *const GATED_NAMES[] = {"", "yes", "no", NULL};
static const char *const PROCESSOR_NAMES[] = {"", "gpu", "host", NULL};

#define IN_CASE(member) offsetof(case_result, member)

static const field CASE_ROWS[] = {
    {"case", IN_CASE(id), FIELD_TEXT, true, NULL},
    {"suite", IN_CASE(suite), FIELD_TEXT, true, NULL},
    {"variant", IN_CASE(variant), FIELD_TEXT, true, NULL},
    {"status", IN_CASE(status), FIELD_CHOICE, false, STATUS_NAMES},
    {"metric", IN_CASE(metric), FIELD_CHOICE, false, METRIC_NAMES},
    {"median_ns", IN_CASE(estimate.time.value), FIELD_NUMBER, true, NULL},
    {"ci_low_ns", IN_CASE(estimate.time.low), FIELD_NUMBER, true, NULL},
    {"ci_high_ns", IN_CASE(estimate.time.high), FIELD_NUMBER, true, NULL},
    {"rounds", IN_CASE(rounds_taken), FIELD_NUMBER, true, NULL},
    {"samples", IN_CASE(samples_taken), FIELD_NUMBER, true, NULL},
    {"speedup", IN_CASE(speedup.value), FIELD_NUMBER, true, NULL},
    {"speedup_low", IN_CASE(speedup.low), FIELD_NUMBER, true, NULL},
    {"speedup_high", IN_CASE(speedup.high), FIELD_NUMBER, true, NULL},
    {"baseline", IN_CASE(baseline), FIELD_TEXT, true, NULL},
    {"items_per_s", IN_CASE(items_per_s), FIELD_NUMBER, true, NULL},
    {"bytes_per_s", IN_CASE(bytes_per_s), FIELD_NUMBER, true, NULL},
    {"flops_per_s", IN_CASE(flops_per_s), FIELD_NUMBER, true, NULL},
    {"limit_fraction", IN_CASE(limit_fraction), FIELD_NUMBER, true, NULL},
    {"limit", IN_CASE(limit), FIELD_TEXT, true, NULL},
    {"checked", IN_CASE(checked), FIELD_CHOICE, false, CHECKED_NAMES},
    {"gated", IN_CASE(gated), FIELD_CHOICE, false, GATED_NAMES},
    {"runs_on", IN_CASE(runs_on), FIELD_CHOICE, false, PROCESSOR_NAMES},
    {"items", IN_CASE(items), FIELD_NUMBER, false, NULL},
    {"bytes", IN_CASE(bytes), FIELD_NUMBER, false, NULL, "declared bytes", 6},
    {"flops", IN_CASE(flops), FIELD_NUMBER, false, NULL, "declared flops", 7},
    {"transfer_bytes", IN_CASE(transfer_bytes), FIELD_NUMBER, false, NULL},
    {"output_bytes", IN_CASE(output_bytes), FIELD_NUMBER, false, NULL},
    {"launches", IN_CASE(launches), FIELD_NUMBER, false, NULL, "launches", 3},
    {"copies", IN_CASE(copies), FIELD_NUMBER, false, NULL, "copies and fills", 4},
    {"allocations", IN_CASE(allocations), FIELD_NUMBER, false, NULL, "allocations", 1},
    {"synchronizations", IN_CASE(synchronizations), FIELD_NUMBER, false, NULL,
     "host synchronizations", 2},
    {"scratch_bytes", IN_CASE(scratch_bytes), FIELD_NUMBER, false, NULL, "scratch bytes", 5},
    {"peak_device_bytes", IN_CASE(peak_device_bytes), FIELD_NUMBER, false, NULL},
    {"checked_fraction", IN_CASE(checked_fraction), FIELD_FRACTION, false, NULL},
    {"worst_error", IN_CASE(worst_error), FIELD_FRACTION, false, NULL},
    {"other_inputs", IN_CASE(inputs), FIELD_CHOICE, false, INPUTS_NAMES},
    {"output_checksums", IN_CASE(checksums), FIELD_TEXT, false, NULL},
    {"timer", IN_CASE(timer), FIELD_CHOICE, false, TIMER_NAMES},
    {"cupti_ns", IN_CASE(cupti_ns), FIELD_NUMBER, false, NULL},
    {"events_ns", IN_CASE(events_ns), FIELD_NUMBER, false, NULL},
    {"flops_kind", IN_CASE(flops_kind), FIELD_CHOICE, false, FLOPS_KIND_NAMES},
    {"sustained_ns", IN_CASE(sustained_ns), FIELD_NUMBER, false, NULL},
    {"busy_ns", IN_CASE(busy_ns), FIELD_NUMBER, false, NULL},
    {"copy_ns", IN_CASE(copy_ns), FIELD_NUMBER, false, NULL},
    {"copied_bytes", IN_CASE(copied_bytes), FIELD_NUMBER, false, NULL},
    {"pageable_bytes", IN_CASE(pageable_bytes), FIELD_NUMBER, false, NULL},
    {"allocation_ns", IN_CASE(allocation_ns), FIELD_NUMBER, false, NULL},
    {"launch_calls", IN_CASE(launch_calls), FIELD_NUMBER, false, NULL},
    {"parameters", IN_CASE(parameters), FIELD_TEXT, false, NULL},
    {"warning", IN_CASE(warning), FIELD_TEXT, false, NULL},
    {"note", IN_CASE(note), FIELD_TEXT, false, NULL},

};

#define IN_KERNEL(member) offsetof(kernel_summary, member)

static const field KERNEL_ROWS[] = {
    {"kernel", IN_KERNEL(name), FIELD_TEXT, false, NULL},
    {"phase", IN_KERNEL(phase), FIELD_TEXT, false, NULL},
    {"launches", IN_KERNEL(launches), FIELD_NUMBER, false, NULL, "launches", 9},
    {"time_ns", IN_KERNEL(time_ns), FIELD_NUMBER, false, NULL},
    {"grid_x", IN_KERNEL(grid[0]), FIELD_NUMBER, false, NULL},
    {"grid_y", IN_KERNEL(grid[1]), FIELD_NUMBER, false, NULL},
    {"grid_z", IN_KERNEL(grid[2]), FIELD_NUMBER, false, NULL},
    {"block_x", IN_KERNEL(block[0]), FIELD_NUMBER, false, NULL},
    {"block_y", IN_KERNEL(block[1]), FIELD_NUMBER, false, NULL},
    {"block_z", IN_KERNEL(block[2]), FIELD_NUMBER, false, NULL},
    {"registers", IN_KERNEL(registers), FIELD_NUMBER, false, NULL, "registers", 4},
    {"local_bytes", IN_KERNEL(local_bytes), FIELD_NUMBER, false, NULL, "local memory bytes", 5},
    {"shared_bytes", IN_KERNEL(shared_bytes), FIELD_NUMBER, false, NULL, "shared memory bytes", 6},
    {"occupancy", IN_KERNEL(occupancy), FIELD_FRACTION, false, NULL, "occupancy %", 8},
    {"stack_bytes", IN_KERNEL(stack_bytes), FIELD_NUMBER, false, NULL, "stack frame bytes", 3},
    {"spill_store_bytes", IN_KERNEL(spill_store_bytes), FIELD_NUMBER, false, NULL,
     "spill store bytes", 1},
    {"spill_load_bytes", IN_KERNEL(spill_load_bytes), FIELD_NUMBER, false, NULL, "spill load bytes",
     2},
    {"code_hash", IN_KERNEL(code_hash), FIELD_TEXT, false, NULL},
    {"barriers", IN_KERNEL(barriers), FIELD_NUMBER, false, NULL, "barriers", 7},
};

static const field PHASE_ROWS[] = {
    {"phase", offsetof(phase_time, name), FIELD_TEXT, false, NULL},
    {"time_ns", offsetof(phase_time, time_ns), FIELD_NUMBER, false, NULL},
};

const field_table CASE_FIELDS = {CASE_ROWS, LENGTH(CASE_ROWS)};
const field_table KERNEL_FIELDS = {KERNEL_ROWS, LENGTH(KERNEL_ROWS)};
const field_table PHASE_FIELDS = {PHASE_ROWS, LENGTH(PHASE_ROWS)};
