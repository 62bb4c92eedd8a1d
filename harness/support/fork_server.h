/* A program that stays running and forks for each command, so that it pays for its start once.
 *
 * The program is started with SERVER_COMMAND and a socket as its standard input. It answers with a
 * line when it is ready. A request is a line of JSON with "words" and the path of an "output", and
 * its answer is a line with the status that waitpid gave. The two ends may be different versions.
 */
#ifndef SUPPORT_FORK_SERVER_H
#define SUPPORT_FORK_SERVER_H

#include <stdio.h>

#include "support/process.h"
#include "support/text.h"

#define SERVER_COMMAND "serve"

typedef struct fork_server {
    process_group group;
    pid_t process;
    FILE *answers; /* its socket */
} fork_server;

/* Takes ownership of the words. If the program ends in place of serving, what it printed goes to
 * standard error. Call fork_server_stop afterwards, whether or not this succeeds. */
bool fork_server_start(fork_server *self, text_list words, const char *folder, problem *error);

/* Runs the words, which end with NULL, with their output appended to a file. Returns 0 or an errno
 * value. */
int fork_server_run(const fork_server *self, const char *const *words, int output,
                    int *wait_status);

void fork_server_stop(fork_server *self);

typedef bool command_starter(const char *const *words, int output, pid_t *process, problem *error);

/* The program's side. It returns when the socket closes. */
bool fork_server_serve(command_starter *start, problem *error);

#endif
