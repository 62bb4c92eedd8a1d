#include "driver/new_run.h"

#include <stdlib.h>
#include <unistd.h>

#include "device/profiler.h"
#include "driver/commit.h"
#include "driver/script.h"
#include "support/built.h"
#include "support/clock.h"
#include "support/memory.h"

static void describe_time_and_place(run_info *info) {
    info->date = text_copy(clock_date().text);
    char host[256] = "";
    text_replace(&info->host, gethostname(host, sizeof host - 1) == 0 ? host : NULL);
}

static char *copy_if_known(const char *text) {
    return *text != '\0' ? text_copy(text) : NULL;
}

static void describe_build(run_info *info) {
    program_identity identity = this_program->identify();
    info->program_checksum = text_copy(identity.checksum.text);
    info->program_fingerprint = text_copy(identity.fingerprint.text);
    info->toolkit = copy_if_known(wm_built.toolkit);
    if (this_script() != NULL) {
        info->frameworks = text_copy(this_script()->frameworks);
        info->workers = profiler_name() == NULL ? text_copy(script_workers()) : NULL;
        return;
    }
    info->cub = copy_if_known(built_cub_version().text);
    info->compilers.c = copy_if_known(wm_built.c_compiler);
    info->compilers.c_flags = copy_if_known(wm_built.c_flags);
    info->compilers.cuda = copy_if_known(wm_built.cuda_compiler);
    info->compilers.cuda_flags = copy_if_known(wm_built.cuda_flags);
    info->compilers.cuda_architectures = copy_if_known(wm_built.architectures);
}

static void describe_run(run_info *info, const settings *options, char **command) {
    cJSON *written = must_have(cJSON_CreateObject());
    settings_write(options, written);
    run_info_read(info, written);
    cJSON_Delete(written);
    info->format_version = FORMAT_VERSION;
    info->method = METHOD_VERSION;
    info->warpmark_version = text_copy(WM_VERSION);
    text_list_add_words(&info->command, (const char *const *)command);
    describe_commit(info);
    describe_time_and_place(info);
    describe_build(info);
    text_replace(&info->profiled_by, profiler_name());
}

bool settings_of_run(const run *self, settings *options, problem *error) {
    cJSON *recorded = run_info_to_json(&self->info);
    bool ok = settings_read(options, recorded, error);
    cJSON_Delete(recorded);
    return ok;
}

void run_begin(run *self, const plan *cases, const settings *options, char **command) {
    run_info *info = &self->info;
    describe_run(info, options, command);
    if (cases->shards > 0) {
        info->shard.index = cases->shard;
        info->shard.count = cases->shards;
        info->shard.cases = (double)cases->whole_cases;
        info->shard.selection = text_copy(hash_label(cases->whole_hash).text);
    }
    for (const point *at = cases->points; at < cases->points + cases->count; at++) {
        if (at == cases->points || at[-1].suite != at->suite) {
            *APPEND(info->suites.items, info->suites.count) = suite_describe(at->suite);
        }
        for (size_t i = 0; i < at->variants.count; i++) {
            size_t variant = at->variants.items[i];
            char *id = case_id(at, variant);
            case_result *added = run_add(self, id);
            const parameter_set *parameters = &at->suite->parameters[variant];
            added->parameters = configuration_text(parameters, &parameters->defaults);
            added->metric = metric_of(options, at->suite, variant);
            added->runs_on = at->suite->declared->variants[variant]->host ? ON_HOST : ON_GPU;
            added->gated = at->ungated && added->runs_on == ON_GPU ? GATED_NO : GATED_UNKNOWN;
            free(id);
        }
    }
}
