#include "support/file.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/hash.h"

bool file_exists(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

bool file_is_program(const char *path) {
    return access(path, path_is_script(path) ? R_OK : X_OK) == 0 && !file_exists(path, ".");
}

bool path_is_script(const char *path) {
    return text_ends_with(path, ".py");
}

char *program_for_shell(const char *path) {
    char *quoted = text_for_shell(path);
    char *words = text_format("%s%s", path_is_script(path) ? "python " : "", quoted);
    free(quoted);
    return words;
}

bool file_is_empty(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size == 0;
}

char *file_folder(const char *path) {
    char *folder = text_copy(path);
    text_replace(&folder, dirname(folder));
    return folder;
}

text_list files_matching(const char *folder, const char *pattern) {
    char *whole = text_escape(folder, GLOB_CHARACTERS "{");
    text_append(&whole, "/", "%s", pattern);
    glob_t found = {0};
    text_list paths = {0};
    if (glob(whole, GLOB_BRACE, NULL, &found) == 0) {
        text_list_add_words(&paths, (const char *const *)found.gl_pathv);
    }
    globfree(&found);
    free(whole);
    return paths;
}

uint64_t file_checksum(const char *path) {
    uint64_t checksum = 0;
    uint64_t words[8192] = {0};
    FILE *stream = fopen(path, "re");
    while (stream != NULL && !feof(stream) && !ferror(stream)) {
        size_t bytes = fread(words, 1, sizeof words, stream);
        checksum = hash_at(checksum, checksum_of(words, bytes));
    }
    if (stream != NULL) {
        fclose(stream);
    }
    return checksum;
}

bool files_are_equal(const char *a, const char *b) {
    uint64_t checksum = file_checksum(a);
    return checksum != 0 && checksum == file_checksum(b);
}

bool folder_make(const char *path, problem *error) {
    char *partial = text_format("%s/", path);
    bool ok = true;
    for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST) {
            ok = FILE_ERROR(error, "cannot make the folder %s", partial);
        }
        *slash = '/';
    }
    if (ok && !file_exists(path, ".")) {
        ok = BAD_INPUT(error, "'%s' is not a folder", path);
    }
    free(partial);
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

bool path_remove(const char *path, problem *error) {
    enum { OPEN_FOLDERS = 16 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 ||
           errno == ENOENT || FILE_ERROR(error, "cannot remove %s", path);
}

bool file_write(const char *folder, const char *name, const char *text, problem *error) {
    atomic_file file;
    if (!atomic_file_open(&file, folder, name, error)) {
        return false;
    }
    fputs(text, file.stream);
    return atomic_files_commit(&file, 1, error);
}

bool atomic_file_open(atomic_file *file, const char *folder, const char *name, problem *error) {
    file->path = text_format("%s/%s", folder, name);
    file->temporary = text_format("%s/.%s.new", folder, name);
    file->stream = fopen(file->temporary, "we");
    if (file->stream == NULL) {
        problem_set_errno(error, "cannot write %s", file->path);
        atomic_files_discard(file, 1);
        return false;
    }
    return true;
}

void atomic_files_discard(atomic_file *files, size_t count) {
    for (atomic_file *file = files; file < files + count; file++) {
        if (file->stream != NULL) {
            fclose(file->stream);
            unlink(file->temporary);
        }
        free(file->path);
        free(file->temporary);
        *file = (atomic_file){0};
    }
}

bool atomic_files_commit(atomic_file *files, size_t count, problem *error) {
    bool ok = true;
    for (atomic_file *file = files; ok && file < files + count; file++) {
        if (fflush(file->stream) != 0 || ferror(file->stream)) {
            ok = FILE_ERROR(error, "cannot write %s", file->path);
        }
    }
    for (atomic_file *file = files; ok && file < files + count; file++) {
        if (rename(file->temporary, file->path) != 0) {
            ok = FILE_ERROR(error, "cannot write %s", file->path);
        } else {
            /* Another writer may already be using the temporary name, so do not unlink it. */
            fclose(file->stream);
            file->stream = NULL;
        }
    }
    atomic_files_discard(files, count);
    return ok;
}
