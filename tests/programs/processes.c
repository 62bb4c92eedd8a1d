/* A benchmark program whose variants disturb their process: they fork, hang on exit, or change the
 * locale. Its main() takes the locale of the environment. */
#include <locale.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <warpmark/warpmark.h>

static const char *job_descriptor;

int main(int argc, char **argv) {
    job_descriptor = argc > 2 ? argv[2] : "";
    setlocale(LC_ALL, "");
    return wm_main(argc, argv);
}

static void nothing(wm_case *c) {
    (void)c;
}

/* It leaves the file `outlived` if nothing ends it in time. */
static void linger(void) {
    sleep(20);
    mkdir("outlived", 0777);
}

static void forks(wm_case *c) {
    (void)c;
    if (fork() == 0) {
        linger();
        _exit(0);
    }
}

/* The child drops the signal that would end it, so only the driver can see that the worker died. */
static void forks_and_crashes(wm_case *c) {
    (void)c;
    int ready[2];
    if (pipe(ready) == 0 && fork() == 0) {
        prctl(PR_SET_PDEATHSIG, 0);
        close(ready[1]);
        while (access("finished", F_OK) != 0 && access("r", F_OK) == 0) {
            usleep(10000);
        }
        _exit(0);
    }
    close(ready[1]);
    if (read(ready[0], &(char){0}, 1) == 0) {
        abort();
    }
}

static void forks_and_returns(wm_case *c) {
    (void)c;
    fork();
}

/* posix_spawn runs no fork handlers. The process that lingers is a grandchild, and ignores SIGTERM.
 */
static void spawns(wm_case *c) {
    char *words[] = {"sh", "-c", "trap '' TERM; (sleep 20; mkdir outlived) & mkdir -p spawned",
                     NULL};
    pid_t process = 0;
    if (posix_spawnp(&process, "sh", NULL, NULL, words, environ) != 0) {
        wm_fail(c, "no shell");
    }
    waitpid(process, NULL, 0);
}

static void crashes(wm_case *c) {
    (void)c;
    abort();
}

static void hangs_on_exit(wm_case *c) {
    (void)c;
    atexit(linger);
}

static void sets_locale(wm_case *c) {
    if (setlocale(LC_ALL, getenv("LATER_LOCALE")) == NULL) {
        wm_fail(c, "no such locale");
    }
}

/* Says that it has begun, and goes on once the file `go` exists. */
static void waits(wm_case *c) {
    (void)c;
    char name[32];
    snprintf(name, sizeof name, "worker-%d", getpid());
    mkdir(name, 0777);
    while (access("go", F_OK) != 0) {
        usleep(1000);
    }
    usleep(300000);
}

WM_SUITE(process, .axes = {{"rate", "0.5"}},
         .variants = {{"forks", nothing, forks, .host = true},
                      {"forks_and_crashes", forks_and_crashes, .host = true},
                      {"forks_and_returns", nothing, forks_and_returns, .host = true},
                      {"spawns", nothing, spawns, .host = true},
                      {"spawns_and_crashes", crashes, spawns, .host = true},
                      {"spawns_and_waits", waits, spawns, .host = true},
                      {"hangs_on_exit", nothing, hangs_on_exit, .host = true},
                      {"sets_locale", nothing, sets_locale, .host = true},
                      {"waits", nothing, waits, .host = true},
                      {"last", nothing, .host = true}});

/* Logs the size of the job that its worker got, which is the descriptor after the command. */
static void fails(wm_case *c) {
    struct stat job;
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%s", job_descriptor);
    if (stat(path, &job) == 0) {
        printf("job %lld\n", (long long)job.st_size);
    }
    wm_fail(c, "as always");
}

WM_SUITE(failing, .axes = {{"n", "1"}}, .variants = {{"v", fails, .host = true}});
