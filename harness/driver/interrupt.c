#include "driver/interrupt.h"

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
