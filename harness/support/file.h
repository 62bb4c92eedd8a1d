/* Folder helpers, and atomic file writes: a reader never sees a partly written file. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include <stdint.h>
#include <stdio.h>

#include "support/text.h"

bool file_exists(const char *folder, const char *name);

/* An executable file, or a Python script. */
bool file_is_program(const char *path);
bool path_is_script(const char *path);

/* The words that start a program from a shell. The caller frees them. */
char *program_for_shell(const char *path);

/* Also false if the file does not exist. */
bool file_is_empty(const char *path);

/* The folder that a path is in. The caller frees it. */
char *file_folder(const char *path);

/* The paths under a folder that match a shell pattern, which may have braces, in glob(3) order. */
text_list files_matching(const char *folder, const char *pattern);

/* 0 if the file cannot be read. */
uint64_t file_checksum(const char *path);
bool files_are_equal(const char *a, const char *b);

/* Makes a folder and any missing parents. */
bool folder_make(const char *path, problem *error);

/* Removes a file, or a folder with all that is in it. It follows no links, and the path may be
 * absent. */
bool path_remove(const char *path, problem *error);

/* Replaces folder/name by a file of this text. */
bool file_write(const char *folder, const char *name, const char *text, problem *error);

/* A file that replaces folder/name only once all of it is written. */
typedef struct atomic_file {
    FILE *stream;
    char *path;
    char *temporary;
} atomic_file;

bool atomic_file_open(atomic_file *file, const char *folder, const char *name, problem *error);

/* Renames the temporary files into place, in order. Renames none if any could not be written. */
bool atomic_files_commit(atomic_file *files, size_t count, problem *error);

void atomic_files_discard(atomic_file *files, size_t count);

#endif
