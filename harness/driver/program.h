/* The program that is running: where it is, and what tells it from another. */
#ifndef DRIVER_PROGRAM_H
#define DRIVER_PROGRAM_H

#include "support/number.h"
#include "support/problem.h"

/* Fails if the file was replaced since this process started, since its workers would then be
 * another program. */
bool program_path(const char **path, problem *error);

/* Of the program's bytes. */
label program_checksum(void);

/* Of those, and of the names, sizes and dates of its shared libraries. */
label program_fingerprint(void);

bool files_are_equal(const char *a, const char *b);

#endif
