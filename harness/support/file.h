/* Folders, and files written so that a reader never sees half of one. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include <stdio.h>

#include "support/text.h"

bool file_exists(const char *folder, const char *name);
bool file_is_program(const char *path);

/* False also where there is no such file. */
bool file_is_empty(const char *path);

/* The folder that a path is in. The caller frees it. */
char *file_folder(const char *path);

/* The paths under a folder that match a shell's pattern, which may have braces, in its order. */
text_list files_matching(const char *folder, const char *pattern);

/* Makes a folder and any missing parents. */
bool folder_make(const char *path, problem *error);

/* A file that replaces folder/name only once all of it is written. */
typedef struct draft {
    FILE *stream;
    char *path;
    char *temporary;
} draft;

bool draft_begin(draft *file, const char *folder, const char *name, problem *error);

/* Puts the drafts in place in order, or none of them if any could not be written. */
bool drafts_finish(draft *files, size_t count, problem *error);

void drafts_abandon(draft *files, size_t count);

#endif
