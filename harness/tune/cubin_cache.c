#include "tune/cubin_cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/file.h"
#include "support/hash.h"
#include "support/memory.h"
#include "support/number.h"

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value != NULL && *value != '\0' ? value : NULL;
}

static char *cache_folder(void) {
    if (variable("WARPMARK_CACHE") != NULL) {
        return text_format("%s/nvrtc", variable("WARPMARK_CACHE"));
    }
    if (variable("XDG_CACHE_HOME") != NULL) {
        return text_format("%s/warpmark/nvrtc", variable("XDG_CACHE_HOME"));
    }
    return text_format("%s/.cache/warpmark/nvrtc",
                       variable("HOME") != NULL ? variable("HOME") : ".");
}

static char *path_of(uint64_t key) {
    char *folder = cache_folder();
    char *path = text_format("%s/%s.cubin", folder, hash_label(key).text);
    free(folder);
    return path;
}

/* A file is the cubin, and then this. */
static uint64_t trailer_of(uint64_t key, const cubin_image *image) {
    return hash_at(key, checksum_of(image->data, image->bytes));
}

bool cubin_cache_get(uint64_t key, cubin_image *found) {
    *found = (cubin_image){0};
    char *path = path_of(key);
    FILE *stream = fopen(path, "re");
    free(path);
    if (stream == NULL) {
        return false;
    }
    struct stat status;
    uint64_t trailer = 0;
    bool ok = fstat(fileno(stream), &status) == 0 && status.st_size > (off_t)sizeof trailer;
    if (ok) {
        found->bytes = (size_t)status.st_size - sizeof trailer;
        found->data = allocate(found->bytes, 1);
        ok = fread(found->data, found->bytes, 1, stream) == 1 &&
             fread(&trailer, sizeof trailer, 1, stream) == 1 && trailer == trailer_of(key, found);
    }
    fclose(stream);
    if (!ok) {
        free(found->data);
        *found = (cubin_image){0};
    }
    return ok;
}

bool cubin_cache_require(problem *error) {
    char *folder = cache_folder();
    bool ok = folder_make(folder, error) &&
              (access(folder, W_OK) == 0 || FILE_ERROR(error, "cannot write to %s", folder));
    free(folder);
    return ok || WITHIN(error, "the cache of compiled kernels, which WARPMARK_CACHE can move");
}

/* Writers of one key have their own temporary files. */
bool cubin_cache_put(uint64_t key, const cubin_image *compiled, problem *error) {
    char *folder = cache_folder();
    char *own_name = text_format("%s.%d", hash_label(key).text, (int)getpid());
    atomic_file file;
    bool ok = folder_make(folder, error) && atomic_file_open(&file, folder, own_name, error);
    if (ok) {
        free(file.path);
        file.path = path_of(key);
        uint64_t trailer = trailer_of(key, compiled);
        fwrite(compiled->data, compiled->bytes, 1, file.stream);
        fwrite(&trailer, sizeof trailer, 1, file.stream);
        ok = atomic_files_commit(&file, 1, error);
    }
    free(own_name);
    free(folder);
    return ok;
}
