#include "driver/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "support/memory.h"

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

static volatile sig_atomic_t received;
static struct sigaction earlier[LENGTH(SIGNALS)];

static void remember(int number) {
    received = number;
}

/* A hang-up that is ignored, as under nohup, stays ignored. */
void interrupts_defer(void) {
    struct sigaction action = {.sa_handler = remember, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < LENGTH(SIGNALS); i++) {
        sigaction(SIGNALS[i], NULL, &earlier[i]);
        if (SIGNALS[i] != SIGHUP || earlier[i].sa_handler != SIG_IGN) {
            sigaction(SIGNALS[i], &action, NULL);
        }
    }
}

bool interrupted(void) {
    return received != 0;
}

void interrupts_deliver(void) {
    for (size_t i = 0; i < LENGTH(SIGNALS); i++) {
        sigaction(SIGNALS[i], &earlier[i], NULL);
    }
    if (received != 0) {
        fflush(NULL);
        signal(received, SIG_DFL);
        raise(received);
    }
}

static volatile sig_atomic_t suspended_group;

/* The handler was reset on entry, so the signal stops this process. */
static void suspend(int number) {
    int saved = errno;
    kill(-suspended_group, number);
    raise(number);
    suspend_with_group(suspended_group);
    kill(-suspended_group, SIGCONT);
    errno = saved;
}

/* A signal that the program ignores or handles is left to it. */
void suspend_with_group(pid_t group) {
    struct sigaction action;
    sigaction(SIGTSTP, NULL, &action);
    if (action.sa_handler != SIG_DFL && action.sa_handler != suspend) {
        return;
    }
    signal(SIGTSTP, SIG_DFL);
    suspended_group = group;
    if (group != 0) {
        action = (struct sigaction){.sa_handler = suspend,
                                    .sa_flags = SA_RESTART | (int)SA_RESETHAND | SA_NODEFER};
        sigaction(SIGTSTP, &action, NULL);
    }
}
