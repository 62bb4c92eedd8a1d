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

/* Starts arguments[0], found on PATH, in `folder`, or in the current folder if that is NULL.
 * Returns 0 or an errno value. */
int process_start(const char *const *arguments, const char *folder, process_streams streams,
                  pid_t *process);

/* A process group whose leader only waits for this process to end, and then kills the group. */
typedef struct process_group {
    pid_t id;
    int pipe; /* the leader waits for this end to close */
} process_group;

/* Returns 0 or an errno value. */
int process_group_create(process_group *self);
void process_group_kill(process_group *self);

/* Like process_start. Group 0 is this process's own. */
int process_start_in_group(const char *const *arguments, const char *folder,
                           process_streams streams, pid_t group, pid_t *process);

/* For a fork that starts no program. Returns false with errno set. */
bool process_join_group(pid_t group);

/* A file in memory that holds `text`, ready to be read, for a child to inherit; or -1. */
int process_input(const char *text);

/* Returns the status that waitpid gives. */
int process_wait(pid_t process);

typedef struct wait_limit {
    double seconds;
    unsigned pause_us;       /* the polling interval */
    bool (*cancelled)(void); /* ends the wait early; may be NULL */
} wait_limit;

/* Waits up to `limit`, and then kills the process. Returns whether it ended by itself. */
bool process_finish(pid_t process, wait_limit limit, int *wait_status);

/* Like process_group_kill, but first sends SIGTERM and waits up to `limit`, so that the members can
 * remove their temporary files. Wait for any child in the group before this. */
void process_group_terminate(process_group *self, wait_limit limit);

/* Such as "was killed by signal 11 (Segmentation fault)". The caller frees it. */
char *process_describe_end(int wait_status);

#endif
