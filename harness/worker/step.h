/* Running a suite's steps, and leaving them when something fails.
 *
 * Everything in this folder that takes a wm_case runs inside case_attempt, and fails through the
 * functions here, which leave by longjmp. That jump crosses a suite's own frames only for WM_SUITE.
 * In a builder's callback it ends at the public function that the callback called. */
#ifndef WORKER_STEP_H
#define WORKER_STEP_H

#include "worker/case.h"

/* Runs `action`, and returns whether it finished. If not, `outcome` and `reason` say why. */
bool case_attempt(wm_case *c, wm_step *action);

/* After a nested attempt that failed: goes on as if it had not, or fails the outer one too. */
void case_recover(wm_case *c);
_Noreturn void case_rethrow(wm_case *c);

/* Tells the driver that a failure or a crash from here on is to lead to another attempt, in a fresh
 * worker. ATTEMPT_PLAIN takes that back. */
void case_retry_on_failure(const wm_case *c, check_attempt next);

/* Of the suite, or of the variant that is running. */
bool case_has_step(const wm_case *c, wm_step_kind kind);

/* Runs the step, if there is one, and fails if it does. */
void case_run_step(wm_case *c, wm_step_kind kind);

/* The same for a callback that belongs to the latest step. */
void case_run_callback(wm_case *c, const bound_callback *found);

/* Fails unless the case is in the given step. */
void case_require_step(wm_case *c, wm_step_kind kind, const char *function);

/* Finds a name among `names`, or fails with the nearest one. */
size_t case_find_name(wm_case *c, name_cache *cache, const text_list *names, const char *kind,
                      const char *name);

_Noreturn void case_skip(wm_case *c, const char *reason, ...) WM_PRINTF(2);
_Noreturn void case_wrong(wm_case *c, const char *reason, ...) WM_PRINTF(2);
_Noreturn void case_fail(wm_case *c, const char *reason, ...) WM_PRINTF(2);

/* Fails unless the cudaError_t is a success. */
void case_cuda(wm_case *c, int error);

/* Nothing is read after such a jump, which GCC cannot see. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

#define NOTHING

/* The first statement of each public function that can fail, with the value to return then, or
 * NOTHING. Such a function must not call another. */

#define RETURN_ON_FAILURE(c, result)                                                               \
    do {                                                                                           \
        if ((c)->in_callback) {                                                                    \
            if (setjmp((c)->api_exit) != 0) {                                                      \
                return result;                                                                     \
            }                                                                                      \
        }                                                                                          \
    } while (0)

#endif
