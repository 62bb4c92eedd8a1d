#include "driver/multi_gpu.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/interrupt.h"
#include "driver/passes.h"
#include "results/merge.h"
#include "results/store.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/shard.h"

/* In memory that a device's driver shares with this one. */
typedef struct device_driver {
    int device;
    pid_t process;
    bool refused;
    problem reason;
} device_driver;

/* The caller frees it. */
static char *folder_of(const session *whole, const device_driver *self) {
    return text_format("%s/device-%d", whole->folder, self->device);
}

static void take_share(const run *whole, size_t index, size_t count, run *part) {
    part->info = run_info_copy(&whole->info);
    run_info_clear(&part->info, INFO_SPLIT | INFO_PROGRESS | INFO_FROM_WORKER);
    size_t position = 0;
    for (case_span rest = whole->cases, cases; span_take_point(&rest, &cases); position++) {
        for (size_t i = 0; shard_of_point(position, count) == index && i < cases.count; i++) {
            case_result *added = run_add(part, cases.items[i]->id);
            added->metric = cases.items[i]->metric;
            added->runs_on = cases.items[i]->runs_on;
            text_replace(&added->parameters, cases.items[i]->parameters);
        }
    }
}

static _Noreturn void drive(const session *whole, device_driver *drivers, size_t index,
                            size_t count) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    device_driver *self = &drivers[index];
    run part = {0};
    session work = *whole;
    work.results = &part;
    work.folder = folder_of(whole, self);
    work.options.device = self->device;
    work.progress.label = strrchr(work.folder, '/') + 1;
    bool ok = folder_make(work.folder, &self->reason);
    if (file_exists(work.folder, "run.json")) {
        ok = run_load_part(work.folder, &part, &self->reason);
    } else {
        take_share(whole->results, index, count, &part);
    }
    if (ok) {
        part.info.device = self->device;
        part.info.rounds = (double)work.options.rounds;
    }
    self->refused = !(ok && session_run(&work, &self->reason));
    _exit(EXIT_FINE);
}

/* A signal that came to this process alone is passed on. */
static void wait_for(device_driver *self, const device_driver *drivers, size_t count) {
    int status = 0;
    while (self->process > 0 && waitpid(self->process, &status, WNOHANG) == 0) {
        for (size_t i = 0; interrupted() && i < count; i++) {
            if (drivers[i].process > 0) {
                kill(drivers[i].process, SIGTERM);
            }
        }
        usleep(20000);
    }
    self->process = 0;
    if (status != 0) {
        char *how = process_describe_end(status);
        problem_set(&self->reason, EXIT_LACKING, "its driver %s", how);
        self->refused = true;
        free(how);
    }
}

static bool run_drivers(const session *whole, device_driver *drivers, size_t count,
                        problem *error) {
    fflush(NULL);
    for (size_t i = 0; i < count; i++) {
        pid_t process = fork();
        if (process == 0) {
            drive(whole, drivers, i, count);
        }
        drivers[i].process = process;
        if (process < 0) {
            problem_set(&drivers[i].reason, EXIT_LACKING, "cannot start its driver: %s",
                        strerror(errno));
            drivers[i].refused = true;
        }
    }
    bool ok = true;
    for (device_driver *each = drivers; each < drivers + count; each++) {
        wait_for(each, drivers, count);
        if (ok && each->refused) {
            *error = each->reason;
            ok = WITHIN(error, "device %d", each->device);
        }
    }
    return ok;
}

static bool join_drivers(session *whole, const device_driver *drivers, size_t count,
                         problem *error) {
    run_part *parts = allocate(count, sizeof *parts);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        parts[i].name = folder_of(whole, &drivers[i]);
        ok = !file_exists(parts[i].name, "run.json") ||
             run_load_part(parts[i].name, &parts[i].results, error);
    }
    ok = ok && parts_check_alike(parts, count, error);
    if (ok) {
        parts_join(parts, count, whole->results);
        ok = run_save(whole->results, whole->folder, error);
    }
    parts_free(parts, count);
    return ok;
}

bool multi_gpu_run(session *whole, problem *error) {
    const cJSON *devices = whole->results->info.devices;
    size_t count = (size_t)cJSON_GetArraySize(devices);
    device_driver *drivers = mmap(NULL, count * sizeof *drivers, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (drivers == MAP_FAILED) {
        return LACKING(error, "cannot start the devices' drivers: %s", strerror(errno));
    }
    for (size_t i = 0; i < count; i++) {
        drivers[i].device = cJSON_GetArrayItem(devices, (int)i)->valueint;
    }
    whole->results->info.complete = false;
    bool saved = run_save(whole->results, whole->folder, error);
    bool ran = saved && run_drivers(whole, drivers, count, error);
    problem lesser;
    bool joined = saved && join_drivers(whole, drivers, count, ran ? error : &lesser);
    munmap(drivers, count * sizeof *drivers);
    return ran && joined;
}
