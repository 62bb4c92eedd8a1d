/* A worker for `tune`. It keeps one point set up, and runs the variants and configurations that the
 * driver asks for, one at a time. A request is a job of one case, on a line of its own. */
#ifndef WORKER_REQUESTS_H
#define WORKER_REQUESTS_H

#include "worker/case.h"

/* Returns true at an empty line, and false after a failure that may have damaged this process. */
bool requests_serve(wm_case *c);

#endif
