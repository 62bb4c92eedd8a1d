#include "results/merge.h"

#include <stdlib.h>

#include "support/memory.h"

/* The group in run.json, if any; the key; and what to call it. */
static const char *const SHARED_FACTS[][3] = {
    {"gpu", "name", "GPU"},
    {"driver", "cuda", "driver's CUDA"},
    {NULL, "toolkit", "toolkit"},
    {NULL, "commit", "commit"},
    {NULL, "timer", "timer"},
    {NULL, "cache", "cache mode"},
    {NULL, "metric", "metric"},
    {NULL, "seed", "seed"},
    {NULL, "rounds", "number of rounds"},
    {NULL, "profiled_by", "profiler"},
    {NULL, "program_checksum", "program's checksum"},
};

static bool check_fact(const run_part *a, const run_part *b, const char *const fact[3],
                       problem *error) {
    char *mine = run_fact(&a->results, fact[0], fact[1]);
    char *theirs = run_fact(&b->results, fact[0], fact[1]);
    bool ok = text_equal(mine, theirs) || BAD_INPUT(error, "the %s differs: %s in %s, %s in %s",
                                                    fact[2], mine != NULL ? mine : "none", a->name,
                                                    theirs != NULL ? theirs : "none", b->name);
    free(mine);
    free(theirs);
    return ok;
}

/* One with no case never started a worker. */
static bool has_run(const run_part *part) {
    return part->results.cases.count > 0;
}

bool parts_check_alike(const run_part *parts, size_t count, problem *error) {
    const run_part *first = NULL;
    for (const run_part *each = parts; each < parts + count; each++) {
        first = first == NULL && has_run(each) ? each : first;
        for (size_t i = 0; has_run(each) && i < LENGTH(SHARED_FACTS); i++) {
            if (!check_fact(first, each, SHARED_FACTS[i], error)) {
                return false;
            }
        }
    }
    return true;
}

static void move_cases(run *from, run *whole) {
    for (size_t i = 0; i < from->cases.count; i++) {
        case_result *source = from->cases.items[i];
        case_result *target = run_find(whole, source->id);
        if (target != NULL) {
            case_result outline = *target;
            *target = *source;
            *source = outline;
        }
    }
}

/* The first part that knows a fact stands for all. */
static void adopt_facts(cJSON *info, const cJSON *own) {
    for (const char *const *key = WORKER_FACTS; *key != NULL; key++) {
        const cJSON *known = json_get(info, *key);
        if ((known == NULL || cJSON_IsNull(known)) && json_get(own, *key) != NULL) {
            json_set(info, *key, cJSON_Duplicate(json_get(own, *key), true));
        }
    }
    const char *profiler = json_text(own, "profiled_by");
    if (profiler != NULL) {
        json_set_text(info, "profiled_by", profiler);
    }
    const cJSON *each = NULL;
    cJSON_ArrayForEach(each, json_get(own, "suites")) {
        if (json_named(json_get(info, "suites"), json_text(each, "name")) == NULL) {
            cJSON_AddItemToArray(json_get(info, "suites"), cJSON_Duplicate(each, true));
        }
    }
}

static void record_part(cJSON *info, const run_part *part) {
    const cJSON *own = part->results.info;
    cJSON *entry = json_append_object(json_get(info, "parts"));
    json_set_text(entry, "run", part->name);
    json_set_number(entry, "cases", (double)part->results.cases.count);
    json_set_text(entry, "date", json_text(own, "date"));
    json_set_text(entry, "host", json_text(own, "host"));
    json_set_text(entry, "gpu", run_gpu_name(&part->results));
    json_set_text(entry, "uuid", json_text(json_get(own, "gpu"), "uuid"));
    json_set_text(entry, "driver", json_text(json_get(own, "driver"), "version"));
    const cJSON *round = NULL;
    cJSON_ArrayForEach(round, json_get(own, "clocks")) {
        cJSON *copy = cJSON_Duplicate(round, true);
        json_set_text(copy, "part", part->name);
        cJSON_AddItemToArray(json_get(info, "clocks"), copy);
    }
}

/* Sets `key` to the parts' value, or if they differ, to all of them in order. Two runs then have
 * the same "card" only if each case was on the same one. */
static void list_fact(const cJSON *info, const char *fact, cJSON *object, const char *key) {
    text_list values = {0};
    bool same = true;
    const cJSON *part = NULL;
    cJSON_ArrayForEach(part, json_get(info, "parts")) {
        if (json_text(part, fact) != NULL) {
            text_list_add(&values, json_text(part, fact));
            same &= text_equal(values.items[0], json_text(part, fact));
        }
    }
    if (values.count > 0 && cJSON_IsObject(object)) {
        char *joined = text_list_join(&values, " + ");
        json_set_text(object, key, same ? values.items[0] : joined);
        free(joined);
    }
    text_list_free(&values);
}

void parts_join(run_part *parts, size_t count, run *whole) {
    cJSON *info = whole->info;
    json_remove(info, WORKER_FACTS);
    json_set(info, "clocks", cJSON_CreateArray());
    json_set(info, "parts", cJSON_CreateArray());
    if (!cJSON_IsArray(json_get(info, "suites"))) {
        json_set(info, "suites", cJSON_CreateArray());
    }
    bool complete = true;
    for (run_part *each = parts; each < parts + count; each++) {
        complete &= json_true(each->results.info, "complete");
        if (has_run(each)) {
            adopt_facts(info, each->results.info);
            record_part(info, each);
            move_cases(&each->results, whole);
        }
    }
    json_set_bool(info, "complete", complete);
    list_fact(info, "host", info, "host");
    list_fact(info, "gpu", json_get(info, "gpu"), "name");
    list_fact(info, "uuid", json_get(info, "gpu"), "uuid");
    list_fact(info, "driver", json_get(info, "driver"), "version");
}

void parts_free(run_part *parts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(parts[i].name);
        run_free(&parts[i].results);
    }
    free(parts);
}
