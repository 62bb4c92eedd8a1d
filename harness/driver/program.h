/* The program that holds the suites: how to start it again, and what tells it from another. */
#ifndef DRIVER_PROGRAM_H
#define DRIVER_PROGRAM_H

#include "support/number.h"
#include "support/text.h"

typedef struct program_identity {
    label checksum;    /* of its own bytes */
    label fingerprint; /* of those, of what it loads, and of a script's own options */
} program_identity;

/* Each that can fail does so if the program was replaced since this process started, since its
 * workers would then be another program. */
typedef struct program_interface {
    /* The file that holds the suites. Its folder tells the commit and the compiler's reports. */
    bool (*find_file)(const char **path, problem *error);
    /* Adds the words that run it, up to the name of a command. */
    bool (*add_command)(text_list *words, problem *error);
    /* Starts a child process in `group`, which reads its job from one descriptor and writes its
     * events to the other. What it prints goes to standard error. */
    bool (*start_worker)(int job, int events, pid_t group, pid_t *process, problem *error);
    bool (*forks_workers)(void); /* without starting the program again */
    program_identity (*identify)(void);
} program_interface;

/* An executable that was linked with the library, or a script. */
extern const program_interface *this_program;

#endif
