#include "driver/program.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/hash.h"

static const char SELF[] = "/proc/self/exe";

bool program_path(const char **path, problem *error) {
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

/* 0 if the file cannot be read. */
static uint64_t checksum_of_file(const char *path) {
    uint64_t fingerprint = 0;
    uint64_t words[8192] = {0};
    FILE *stream = fopen(path, "re");
    while (stream != NULL && !feof(stream) && !ferror(stream)) {
        size_t bytes = fread(words, 1, sizeof words, stream);
        fingerprint = hash_at(fingerprint, checksum_of(words, bytes));
    }
    if (stream != NULL) {
        fclose(stream);
    }
    return fingerprint;
}

bool files_are_equal(const char *a, const char *b) {
    uint64_t checksum = checksum_of_file(a);
    return checksum != 0 && checksum == checksum_of_file(b);
}

static uint64_t own_checksum(void) {
    static uint64_t checksum;
    checksum = checksum != 0 ? checksum : checksum_of_file(SELF);
    return checksum;
}

label program_checksum(void) {
    return hash_label(own_checksum());
}

label program_fingerprint(void) {
    uint64_t fingerprint = own_checksum();
    dl_iterate_phdr(add_library, &fingerprint);
    return hash_label(fingerprint);
}
