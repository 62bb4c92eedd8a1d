/* Builds commits, each once, in git worktrees. The folder remembers what was built and what failed,
 * so that an interrupted bisection can go on. */
#ifndef BISECT_WORKTREES_H
#define BISECT_WORKTREES_H

#include "support/text.h"

typedef struct worktrees {
    char *folder;        /* an absolute path */
    const char *command; /* these two are relative to a worktree */
    const char *program;
    const char *interpreter; /* if that is a script */
} worktrees;

/* The caller frees these. */
char *worktree_path(const worktrees *self, const char *commit);
char *worktree_program(const worktrees *self, const char *commit);

/* If the commit does not build, this succeeds and sets *failure to the reason, which the caller
 * frees. */
bool worktree_build(const worktrees *self, const char *commit, char **failure, problem *error);

/* Makes the next worktree_build try the commit again. */
void worktree_forget_failure(const worktrees *self, const char *commit);

/* Removes the worktrees, and keeps the logs. */
void worktrees_remove(const worktrees *self);

#endif
