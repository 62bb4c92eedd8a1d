#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/memory.h"
#include "support/text.h"

/* The paths that a program's name may resolve to, in PATH order. */
static text_list candidate_paths(const char *name) {
    text_list paths = {0};
    if (*name == '\0' || strchr(name, '/') != NULL) {
        text_list_add(&paths, name);
        return paths;
    }
    const char *search = getenv("PATH");
    char *folders = text_copy(search != NULL ? search : "/bin:/usr/bin");
    for (char *rest = folders; rest != NULL;) {
        const char *folder = strsep(&rest, ":");
        text_list_take(&paths, text_format("%s/%s", *folder != '\0' ? folder : ".", name));
    }
    free(folders);
    return paths;
}

static bool connect_stream(int source, int target) {
    if (source != NO_STREAM) {
        return dup2(source, target) == target;
    }
    int null = open("/dev/null", O_RDWR);
    return null == target || (null >= 0 && dup2(null, target) == target && close(null) == 0);
}

/* Returns only on failure, with an errno value. It runs after fork, and so must not allocate. It
 * avoids execvp, which would pass a file that is not a program to the shell. */
static int execute(const text_list *paths, const char *const *arguments, const char *folder,
                   process_streams streams) {
    if (!connect_stream(streams.input, STDIN_FILENO) ||
        !connect_stream(streams.output, STDOUT_FILENO) ||
        !connect_stream(streams.errors, STDERR_FILENO) || (folder != NULL && chdir(folder) != 0)) {
        return errno;
    }
    int error = ENOENT;
    for (size_t i = 0; i < paths->count; i++) {
        execv(paths->items[i], (char **)arguments);
        if (errno != ENOENT && errno != ENOTDIR && errno != EACCES) {
            return errno;
        }
        error = error == EACCES ? error : errno;
    }
    return error;
}

/* Outside the terminal's group, a prompt for a password would stop the program for ever. With these
 * signals ignored, the prompt fails. */
bool process_join_group(pid_t group) {
    if (group == 0) {
        return true;
    }
    signal(SIGTTIN, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    return setpgid(0, group) == 0;
}

/* A successful exec closes the pipe without writing to it. */
static int read_start_error(int report, pid_t process) {
    int error = 0;
    if (TEMP_FAILURE_RETRY(read(report, &error, sizeof error)) > 0) {
        process_wait(process);
    }
    return error;
}

/* posix_spawn cannot change the child's folder before glibc 2.29. */
int process_start_in_group(const char *const *arguments, const char *folder,
                           process_streams streams, pid_t group, pid_t *process) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    text_list paths = candidate_paths(arguments[0]);
    *process = fork();
    if (*process == 0) {
        /* If we started with a standard stream closed, the pipe may have taken its descriptor. */
        int report = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        int failure =
            process_join_group(group) ? execute(&paths, arguments, folder, streams) : errno;
        _exit(write(report, &failure, sizeof failure) > 0 ? EXIT_FAILURE : EXIT_LACKING);
    }
    int error = *process < 0 ? errno : 0;
    close(ends[1]);
    error = error != 0 ? error : read_start_error(ends[0], *process);
    close(ends[0]);
    text_list_free(&paths);
    return error;
}

int process_start(const char *const *arguments, const char *folder, process_streams streams,
                  pid_t *process) {
    return process_start_in_group(arguments, folder, streams, 0, process);
}

/* It blocks signals, so that one sent to every process of this name still ends the group. */
static _Noreturn void lead_group(const int ends[2]) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    close(ends[1]);
    char unused = 0;
    if (setpgid(0, 0) == 0 && TEMP_FAILURE_RETRY(read(ends[0], &unused, 1)) == 0) {
        kill(0, SIGKILL);
    }
    _exit(EXIT_FAILURE);
}

int process_group_create(process_group *self) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    *self = (process_group){fork(), ends[1]};
    if (self->id == 0) {
        lead_group(ends);
    }
    int error = self->id < 0 || setpgid(self->id, self->id) != 0 ? errno : 0;
    close(ends[0]);
    if (error != 0) {
        close(ends[1]);
    }
    return error;
}

void process_group_kill(process_group *self) {
    kill(-self->id, SIGKILL);
    close(self->pipe);
    process_wait(self->id);
}

static bool is_past(wait_limit limit, double end) {
    return clock_seconds() >= end || (limit.cancelled != NULL && limit.cancelled());
}

/* Without its leader, the group exists only while it has other members. */
void process_group_terminate(process_group *self, wait_limit limit) {
    kill(-self->id, SIGTERM);
    kill(self->id, SIGKILL);
    close(self->pipe);
    process_wait(self->id);
    for (double end = clock_seconds() + limit.seconds; kill(-self->id, 0) == 0;) {
        if (is_past(limit, end)) {
            kill(-self->id, SIGKILL);
            return;
        }
        usleep(limit.pause_us);
    }
}

int process_input(const char *text) {
    int descriptor = memfd_create("warpmark", 0);
    if (descriptor >= 0 &&
        (dprintf(descriptor, "%s", text) < 0 || lseek(descriptor, 0, SEEK_SET) != 0)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

int process_wait(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

bool process_finish(pid_t process, wait_limit limit, int *wait_status) {
    double end = clock_seconds() + limit.seconds;
    while (!is_past(limit, end)) {
        if (waitpid(process, wait_status, WNOHANG) != 0) {
            return true;
        }
        usleep(limit.pause_us);
    }
    kill(process, SIGKILL);
    *wait_status = process_wait(process);
    return false;
}

char *process_describe_end(int wait_status) {
    if (!WIFSIGNALED(wait_status)) {
        return text_format("exited with status %d", WEXITSTATUS(wait_status));
    }
    int number = WTERMSIG(wait_status);
    return text_format("was killed by signal %d (%s)", number, strsignal(number));
}
