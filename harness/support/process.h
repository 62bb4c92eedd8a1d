/* Starting other programs, never through a shell. */
#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/* For a standard stream: connect it to /dev/null. */
enum { NO_STREAM = -1 };

typedef struct process_streams {
    int input;
    int output;
    int errors;
} process_streams;

/* Starts arguments[0], found on PATH, in `folder` or if that is NULL in the current one.
 * Returns 0 or an errno value. */
int process_start(const char *const *arguments, const char *folder, process_streams streams,
                  pid_t *process);

/* A file in memory that holds `text`, ready to be read, for a child to inherit; or -1. */
int process_input(const char *text);

/* Waits no longer than that. The process is still to be collected with process_wait. */
bool process_ends_within(pid_t process, double seconds);

/* Returns the status that waitpid gives. */
int process_wait(pid_t process);

/* Such as "was killed by signal 11 (Segmentation fault)". The caller frees it. */
char *process_describe_end(int wait_status);

/* The first line that a program prints, or NULL if it fails. The caller frees it. */
char *process_first_line(const char *const *arguments, const char *folder);

#endif
