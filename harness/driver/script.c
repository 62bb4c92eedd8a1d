#include "driver/script.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <warpmark/warpmark.h>

#include "support/file.h"
#include "support/hash.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/text_file.h"
#include "worker/protocol.h"

static const wm_script *script;
static uint64_t checksum;
static text_list own_descriptors; /* that the script had open before any command */

const wm_script *this_script(void) {
    return script;
}

static uint64_t checksum_of_sources(void) {
    uint64_t sum = 0;
    for (const char *const *source = script->sources; *source != NULL; source++) {
        sum += file_checksum(*source);
    }
    return sum;
}

static program_identity identify(void) {
    uint64_t fingerprint = hash_text(hash_text(checksum, script->frameworks), script->interpreter);
    for (const char *const *option = script->options; *option != NULL; option++) {
        fingerprint = hash_text(fingerprint, *option);
    }
    return (program_identity){hash_label(checksum), hash_label(fingerprint)};
}

static bool find_file(const char **path, problem *error) {
    *path = script->path;
    return *path != NULL || LACKING(error, "this needs the suites to be in a script's file");
}

static bool add_command(text_list *words, problem *error) {
    const char *path = NULL;
    if (!find_file(&path, error)) {
        return false;
    }
    text_list_add_words(words, script->command);
    return checksum_of_sources() == checksum ||
           LACKING(error, "%s, or a module that it imports, was changed while it ran", path);
}

/* ---- Forking ----------------------------------------------------------------------------- */

static text_list open_descriptors(void) {
    text_list paths = files_matching("/proc/self/fd", "*");
    text_list numbers = {0};
    for (size_t i = 0; i < paths.count; i++) {
        const char *number = basename(paths.items[i]);
        if (fcntl((int)strtol(number, NULL, 10), F_GETFD) >= 0) {
            text_list_add(&numbers, number);
        }
    }
    text_list_free(&paths);
    return numbers;
}

/* As exec would, for the pipes and locks of the command that forked. Devices stay open, since NVML
 * keeps their numbers. */
static void close_on_fork(void) {
    text_list numbers = open_descriptors();
    for (size_t i = 0; i < numbers.count; i++) {
        int descriptor = (int)strtol(numbers.items[i], NULL, 10);
        struct stat status;
        if (text_list_find(&own_descriptors, numbers.items[i]) < 0 &&
            (fcntl(descriptor, F_GETFD) & FD_CLOEXEC) != 0 && fstat(descriptor, &status) == 0 &&
            !S_ISCHR(status.st_mode)) {
            close(descriptor);
        }
    }
    text_list_free(&numbers);
}

static _Noreturn void run_forked(const char *const *words, int output) {
    int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (null >= 0) {
        dup2(null, STDIN_FILENO);
    }
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    close_on_fork();
    signal(SIGTERM, SIG_DFL);
    text_list arguments = {0};
    text_list_add(&arguments, script->path != NULL ? script->path : "warpmark");
    text_list_add_words(&arguments, words);
    int count = (int)arguments.count;
    *APPEND(arguments.items, arguments.count) = NULL;
    int status = wm_main(count, arguments.items);
    script->flush();
    fflush(NULL);
    _exit(status);
}

static bool fork_in_group(const char *const *words, int output, pid_t group, pid_t *process,
                          problem *error) {
    script->flush();
    fflush(NULL);
    *process = script->fork();
    if (*process == 0) {
        if (!process_join_group(group)) {
            _exit(EXIT_LACKING);
        }
        run_forked(words, output);
    }
    return *process > 0 || LACKING(error, "cannot fork the interpreter");
}

bool script_fork_command(const char *const *words, int output, pid_t *process, problem *error) {
    return fork_in_group(words, output, 0, process, error);
}

static bool has_initialized_cuda(void) {
    enum { NOT_INITIALIZED = 3 };
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int (*count_devices)(int *) = NULL;
    *(void **)&count_devices = driver != NULL ? dlsym(driver, "cuDeviceGetCount") : NULL;
    return count_devices != NULL && count_devices(&(int){0}) != NOT_INITIALIZED;
}

/* NVML starts one when PyTorch asks it for the devices, and no worker needs it. */
static bool is_thread_of_driver(const char *name_file) {
    char *name = NULL;
    problem ignored;
    bool is_named = file_read(name_file, &name, &ignored) && text_starts_with(name, "cuda");
    free(name);
    return is_named;
}

/* A fork would wait for such threads for ever. OpenBLAS ends its own before a fork, so they are
 * counted after one. */
static bool has_other_threads(void) {
    pid_t process = fork();
    if (process == 0) {
        _exit(EXIT_FINE);
    }
    if (process > 0) {
        process_wait(process);
    }
    text_list threads = files_matching("/proc/self/task", "*/comm");
    size_t count = 0;
    for (size_t i = 0; i < threads.count; i++) {
        count += is_thread_of_driver(threads.items[i]) ? 0 : 1;
    }
    text_list_free(&threads);
    return count > 1;
}

static const char *choose_workers(void) {
    const char *chosen = getenv("WARPMARK_WORKERS");
    if (text_equal(chosen, "fresh") || text_equal(chosen, "forked")) {
        return text_equal(chosen, "fresh") ? "fresh" : "forked";
    }
    const char *obstacle = has_initialized_cuda() ? "initialized CUDA"
                           : has_other_threads()  ? "started threads"
                                                  : NULL;
    if (obstacle != NULL) {
        fprintf(
            stderr,
            "The script has %s before warpmark.main(), so each round starts a fresh interpreter "
            "and imports it again. To save that time, move such work into `inputs`.\n",
            obstacle);
    }
    return obstacle != NULL ? "fresh" : "forked";
}

const char *script_workers(void) {
    static const char *workers;
    workers = workers != NULL ? workers : choose_workers();
    return workers;
}

static bool start_interpreter(const char *const *arguments, pid_t group, pid_t *process,
                              problem *error) {
    text_list words = {0};
    bool ok = add_command(&words, error);
    text_list_add_words(&words, arguments);
    *APPEND(words.items, words.count) = NULL;
    process_streams streams = {NO_STREAM, STDERR_FILENO, STDERR_FILENO};
    int failure =
        ok ? process_start_in_group((const char *const *)words.items, NULL, streams, group, process)
           : 0;
    text_list_free(&words);
    return ok && (failure == 0 || LACKING(error, "cannot start a worker: %s", strerror(failure)));
}

static bool forks_workers(void) {
    return text_equal(script_workers(), "forked");
}

static bool start_worker(int job_input, int events, pid_t group, pid_t *process, problem *error) {
    char *input = text_format("%d", job_input);
    char *output = text_format("%d", events);
    const char *const words[] = {WORKER_COMMAND, input, output, NULL};
    bool ok = forks_workers() ? fork_in_group(words, STDERR_FILENO, group, process, error)
                              : start_interpreter(words, group, process, error);
    free(input);
    free(output);
    return ok;
}

void script_begin(const wm_script *given) {
    static const program_interface SCRIPT = {find_file, add_command, start_worker, forks_workers,
                                             identify};
    script = given;
    checksum = checksum_of_sources();
    text_list_free(&own_descriptors);
    own_descriptors = open_descriptors();
    this_program = &SCRIPT;
}
