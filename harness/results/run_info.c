#include "results/run_info.h"

#include <math.h>

#include "support/memory.h"

#define TEXT(type, member) offsetof(type, member), MEMBER_TEXT
#define NUMBER(type, member) offsetof(type, member), MEMBER_NUMBER
#define RECORDS(type, member) offsetof(type, member), MEMBER_RECORDS

static const record_member AXIS_MEMBERS[] = {
    {NULL, "name", TEXT(axis_info, name)},
    {NULL, "type", TEXT(axis_info, type)},
    {NULL, "formerly", TEXT(axis_info, formerly)},
};
static const record_type AXIS_INFO = {sizeof(axis_info), AXIS_MEMBERS, LENGTH(AXIS_MEMBERS)};

static const record_member VARIANT_MEMBERS[] = {
    {NULL, "name", TEXT(variant_info, name)},
    {NULL, "color", NUMBER(variant_info, color)},
};
static const record_type VARIANT_INFO = {sizeof(variant_info), VARIANT_MEMBERS,
                                         LENGTH(VARIANT_MEMBERS)};

static const record_member SUITE_MEMBERS[] = {
    {NULL, "name", TEXT(suite_info, name)},
    {NULL, "description", TEXT(suite_info, description)},
    {NULL, "axes", RECORDS(suite_info, axes), .elements = &AXIS_INFO},
    {NULL, "variants", RECORDS(suite_info, variants), .elements = &VARIANT_INFO},
};
const record_type SUITE_INFO = {sizeof(suite_info), SUITE_MEMBERS, LENGTH(SUITE_MEMBERS)};

static const record_member ROUND_MEMBERS[] = {
    {NULL, "round", NUMBER(round_info, round)},
    {NULL, "settled_sm_mhz", NUMBER(round_info, settled_sm_mhz)},
    {NULL, "least_sm_mhz", NUMBER(round_info, min_sm_mhz)},
    {NULL, "least_memory_mhz", NUMBER(round_info, min_memory_mhz)},
    {NULL, "most_temperature_c", NUMBER(round_info, max_temperature_c)},
    {NULL, "other_processes", NUMBER(round_info, other_processes)},
    {NULL, "graphics_processes", NUMBER(round_info, graphics_processes)},
    {NULL, "most_graphics_percent", NUMBER(round_info, max_graphics_percent)},
    {NULL, "throttle_reasons", offsetof(round_info, throttle_reasons), MEMBER_JSON},
    {NULL, "disturbed", TEXT(round_info, disturbed)},
    {NULL, "retaken", offsetof(round_info, retaken), MEMBER_FLAG},
    {NULL, "part", TEXT(round_info, part), MEMBER_OPTIONAL},
};
const record_type ROUND_INFO = {sizeof(round_info), ROUND_MEMBERS, LENGTH(ROUND_MEMBERS)};

static const record_member PART_MEMBERS[] = {
    {NULL, "run", TEXT(part_info, run)},       {NULL, "cases", NUMBER(part_info, cases)},
    {NULL, "date", TEXT(part_info, date)},     {NULL, "host", TEXT(part_info, host)},
    {NULL, "gpu", TEXT(part_info, gpu)},       {NULL, "uuid", TEXT(part_info, uuid)},
    {NULL, "driver", TEXT(part_info, driver)},
};
static const record_type PART_INFO = {sizeof(part_info), PART_MEMBERS, LENGTH(PART_MEMBERS)};

#define RUN_TEXT(member) TEXT(run_info, member)
#define RUN_NUMBER(member) NUMBER(run_info, member)

enum {
    OPTIONAL = MEMBER_OPTIONAL,
    WORKER = INFO_FROM_WORKER,
    MERGE = INFO_MERGE,
    RESUME = INFO_RESUME,
    COMPARE = INFO_COMPARE,
    EXPLAIN = INFO_EXPLAIN,
    SPLIT = INFO_SPLIT | MEMBER_OPTIONAL
};

/* Where two runs must agree, the first row that differs is named, so the specific rows come before
 * the program's checksum. */
static const record_member RUN_MEMBERS[] = {
    {NULL, "format_version", RUN_NUMBER(format_version), OPTIONAL},
    {NULL, "warpmark_version", RUN_TEXT(warpmark_version), EXPLAIN, "warpmark"},
    {NULL, "method", RUN_NUMBER(method), OPTIONAL | MERGE | RESUME | EXPLAIN, "timing method"},
    {NULL, "source", RUN_TEXT(source), OPTIONAL},
    {NULL, "statistic", RUN_TEXT(statistic), OPTIONAL | EXPLAIN, "nvbench's statistic"},
    {NULL, "complete", offsetof(run_info, complete), MEMBER_FLAG},
    {NULL, "command", offsetof(run_info, command), MEMBER_TEXTS},
    {NULL, "date", RUN_TEXT(date)},
    {NULL, "host", RUN_TEXT(host), EXPLAIN, "host"},
    {"gpu", "name", RUN_TEXT(gpu.name), WORKER | MERGE | COMPARE | EXPLAIN, "GPU"},
    {"gpu", "uuid", RUN_TEXT(gpu.uuid), WORKER | EXPLAIN, "card"},
    {"gpu", "compute_capability", RUN_TEXT(gpu.compute_capability), WORKER},
    {"gpu", "multiprocessors", RUN_NUMBER(gpu.multiprocessors), WORKER},
    {"gpu", "memory_bytes", RUN_NUMBER(gpu.memory_bytes), WORKER},
    {"gpu", "l2_bytes", RUN_NUMBER(gpu.l2_bytes), WORKER},
    {"gpu", "max_sm_mhz", RUN_NUMBER(gpu.max_sm_mhz), WORKER | EXPLAIN, "highest clock, MHz"},
    {"gpu", "max_memory_mhz", RUN_NUMBER(gpu.max_memory_mhz), WORKER},
    {NULL, "no_gpu", RUN_TEXT(no_gpu), WORKER},
    {"driver", "version", RUN_TEXT(driver.version), WORKER | EXPLAIN, "driver"},
    {"driver", "cuda", RUN_TEXT(driver.cuda), WORKER | MERGE | EXPLAIN, "driver's CUDA"},
    {NULL, "toolkit", RUN_TEXT(toolkit), MERGE | EXPLAIN, "toolkit"},
    {NULL, "cub", RUN_TEXT(cub), EXPLAIN, "CUB"},
    {NULL, "frameworks", RUN_TEXT(frameworks), OPTIONAL | MERGE | EXPLAIN, "frameworks"},
    {NULL, "workers", RUN_TEXT(workers), OPTIONAL | EXPLAIN, "workers"},
    {"compilers", "c", RUN_TEXT(compilers.c), EXPLAIN, "C compiler"},
    {"compilers", "c_flags", RUN_TEXT(compilers.c_flags), EXPLAIN, "C flags"},
    {"compilers", "cuda", RUN_TEXT(compilers.cuda)},
    {"compilers", "cuda_flags", RUN_TEXT(compilers.cuda_flags), EXPLAIN, "CUDA flags"},
    {"compilers", "cuda_architectures", RUN_TEXT(compilers.cuda_architectures), EXPLAIN,
     "architectures"},
    {NULL, "commit", RUN_TEXT(commit), MERGE, "commit"},
    {NULL, "commit_date", RUN_TEXT(commit_date), OPTIONAL},
    {NULL, "device", RUN_NUMBER(device)},
    {NULL, "timer", RUN_TEXT(timer), WORKER | MERGE | COMPARE | EXPLAIN, "timer"},
    {NULL, "cache", RUN_TEXT(cache), MERGE | RESUME | COMPARE | EXPLAIN, "cache mode"},
    {NULL, "metric", RUN_TEXT(metric), MERGE | RESUME, "metric"},
    {NULL, "seed", RUN_NUMBER(seed), MERGE | RESUME | EXPLAIN, "seed"},
    {NULL, "rounds", RUN_NUMBER(rounds), MERGE, "number of rounds"},
    {NULL, "budget", RUN_NUMBER(budget)},
    {NULL, "timeout", RUN_NUMBER(timeout)},
    {NULL, "profiled_by", RUN_TEXT(profiled_by), MERGE | RESUME, "profiler"},
    {NULL, "program_checksum", RUN_TEXT(program_checksum), MERGE, "program's checksum"},
    {NULL, "program_fingerprint", RUN_TEXT(program_fingerprint)},
    {NULL, "timer_note", RUN_TEXT(timer_note), WORKER},
    {NULL, "against", RUN_TEXT(against), OPTIONAL},
    {NULL, "counting_note", RUN_TEXT(counting_note), OPTIONAL | WORKER},
    {NULL, "timer_tick_ns", RUN_NUMBER(timer_tick_ns), WORKER},
    {"ceilings", "copy_bytes_per_s", RUN_NUMBER(ceilings.copy_bytes), WORKER},
    {"ceilings", "read_bytes_per_s", RUN_NUMBER(ceilings.read_bytes), WORKER},
    {"ceilings", "write_bytes_per_s", RUN_NUMBER(ceilings.write_bytes), WORKER},
    {"ceilings", "fp32_flops_per_s", RUN_NUMBER(ceilings.fp32_flops), WORKER},
    {"ceilings", "transfer_bytes_per_s", RUN_NUMBER(ceilings.transfer_bytes), WORKER},
    {"ceilings", "blocks_per_s", RUN_NUMBER(ceilings.blocks), WORKER},
    {"ceilings", "fp64_flops_per_s", RUN_NUMBER(ceilings.fp64_flops), WORKER},
    {"ceilings", "fp16_flops_per_s", RUN_NUMBER(ceilings.fp16_flops), WORKER},
    {"ceilings", "tensor_fp64_flops_per_s", RUN_NUMBER(ceilings.tensor_fp64_flops), WORKER},
    {"ceilings", "tensor_tf32_flops_per_s", RUN_NUMBER(ceilings.tensor_tf32_flops), WORKER},
    {"ceilings", "tensor_fp16_flops_per_s", RUN_NUMBER(ceilings.tensor_fp16_flops), WORKER},
    {"ceilings", "tensor_bf16_flops_per_s", RUN_NUMBER(ceilings.tensor_bf16_flops), WORKER},
    {"ceilings", "tensor_fp8_flops_per_s", RUN_NUMBER(ceilings.tensor_fp8_flops), WORKER},
    {"ceilings", "tensor_int8_ops_per_s", RUN_NUMBER(ceilings.tensor_int8_ops), WORKER},
    {"ceilings", "lower_bounds", offsetof(run_info, ceilings.lower_bounds), MEMBER_TEXTS, WORKER},
    {NULL, "clocks", RECORDS(run_info, clocks), INFO_PROGRESS, .elements = &ROUND_INFO},
    {NULL, "suites", RECORDS(run_info, suites), .elements = &SUITE_INFO},
    {"shard", "index", RUN_NUMBER(shard.index), SPLIT},
    {"shard", "count", RUN_NUMBER(shard.count), SPLIT},
    {"shard", "cases", RUN_NUMBER(shard.cases), SPLIT},
    {"shard", "selection", RUN_TEXT(shard.selection), SPLIT},
    {NULL, "devices", offsetof(run_info, devices), MEMBER_JSON, SPLIT},
    {NULL, "parts", RECORDS(run_info, parts), OPTIONAL | INFO_PROGRESS, .elements = &PART_INFO},
    {NULL, "mismatch", RUN_TEXT(mismatch), OPTIONAL},
    {NULL, "case_count", RUN_NUMBER(case_count)},
    {NULL, "sample_count", RUN_NUMBER(sample_count)},
    {NULL, "counter_count", RUN_NUMBER(counter_count), OPTIONAL},
    {NULL, "line_count", RUN_NUMBER(line_count), OPTIONAL},
};
const record_type RUN_INFO = {sizeof(run_info), RUN_MEMBERS, LENGTH(RUN_MEMBERS)};

run_info run_info_create(void) {
    run_info created;
    record_init(&RUN_INFO, &created);
    created.recorded = true;
    return created;
}

void run_info_read(run_info *self, const cJSON *object) {
    record_from_json(&RUN_INFO, object, self);
    self->recorded = true;
    if (isnan(self->method) && !isnan(self->format_version)) {
        self->method = 1;
    }
}

cJSON *run_info_to_json(const run_info *self) {
    return self->recorded ? record_to_json(&RUN_INFO, self) : NULL;
}

run_info run_info_copy(const run_info *source) {
    run_info copy = {.recorded = source->recorded};
    record_copy(&RUN_INFO, &copy, source);
    return copy;
}

void run_info_clear(run_info *self, unsigned uses) {
    for (EACH_MEMBER(each, &RUN_INFO)) {
        if ((each->uses & uses) != 0) {
            member_clear(each, self);
        }
    }
}

void run_info_adopt(run_info *self, const run_info *source, unsigned uses) {
    for (EACH_MEMBER(each, &RUN_INFO)) {
        if ((each->uses & uses) != 0 && !member_is_known(each, self)) {
            member_copy(each, self, source);
        }
    }
}

bool run_info_has_environment(const run_info *self) {
    return self->gpu.name != NULL || self->no_gpu != NULL;
}

const suite_info *suite_info_find(const suite_info_list *suites, const char *name) {
    for (size_t i = 0; i < suites->count; i++) {
        if (text_equal(suites->items[i].name, name)) {
            return &suites->items[i];
        }
    }
    return NULL;
}
