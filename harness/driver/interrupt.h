/* Signals to the driver. SIGINT, SIGTERM and SIGHUP are deferred until the run is saved. */
#ifndef DRIVER_INTERRUPT_H
#define DRIVER_INTERRUPT_H

#include <stdbool.h>
#include <sys/types.h>

void interrupts_defer(void);
bool interrupted(void);

/* Stops deferring. If a signal came, ends the process with it, as the shell expects. */
void interrupts_deliver(void);

/* The terminal sends Ctrl-Z only to this process's group. Until a call with 0, `group` also stops,
 * and continues with this process. */
void suspend_with_group(pid_t group);

#endif
