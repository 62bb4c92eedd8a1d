/* The program as an executable that was linked with the library. */
#include "driver/program.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/file.h"
#include "support/hash.h"

#include "support/process.h"
#include "worker/protocol.h"

static const char SELF[] = "/proc/self/exe";

static bool find_file(const char **path, problem *error) {
    static char resolved[PATH_MAX];
    if (*resolved == '\0' && realpath(SELF, resolved) == NULL) {
        return LACKING(error, "cannot find this program's file through %s", SELF);
    }
    struct stat running;
    struct stat on_disk;
    if (stat(SELF, &running) != 0 || stat(resolved, &on_disk) != 0 ||
        running.st_ino != on_disk.st_ino) {
        return LACKING(error, "%s was replaced while it ran", resolved);
    }
    *path = resolved;
    return true;
}

static int add_library(struct dl_phdr_info *library, size_t size, void *fingerprint) {
    (void)size;
    const char *slash = strrchr(library->dlpi_name, '/');
    struct stat status;
    if (slash != NULL && stat(library->dlpi_name, &status) == 0) {
        uint64_t key = hash_text((uint64_t)status.st_size, slash);
        *(uint64_t *)fingerprint += hash_at(key, (uint64_t)status.st_mtime);
    }
    return 0;
}

static program_identity identify(void) {
    uint64_t checksum = file_checksum(SELF);
    uint64_t fingerprint = checksum;
    dl_iterate_phdr(add_library, &fingerprint);
    return (program_identity){hash_label(checksum), hash_label(fingerprint)};
}

static bool add_command(text_list *words, problem *error) {
    const char *path = NULL;
    if (!find_file(&path, error)) {
        return false;
    }
    text_list_add(words, path);
    return true;
}

static bool start_worker(int job_input, int events, pid_t group, pid_t *process, problem *error) {
    const char *path = NULL;
    if (!find_file(&path, error)) {
        return false;
    }
    char *input = text_format("%d", job_input);
    char *output = text_format("%d", events);
    const char *arguments[] = {path, WORKER_COMMAND, input, output, NULL};
    process_streams streams = {NO_STREAM, STDERR_FILENO, STDERR_FILENO};
    int failure = process_start_in_group(arguments, NULL, streams, group, process);
    free(input);
    free(output);
    return failure == 0 || LACKING(error, "cannot start a worker: %s", strerror(failure));
}

static bool forks_workers(void) {
    return false;
}

static const program_interface EXECUTABLE = {find_file, add_command, start_worker, forks_workers,
                                             identify};
const program_interface *this_program = &EXECUTABLE;
