/* What the Python package calls, beside the public headers. The package comes with its own copy of
 * the library, so none of this is a stable interface. python/warpmark/_engine.py mirrors it. */
#ifndef PYTHON_BINDING_H
#define PYTHON_BINDING_H

#include <warpmark/builder.h>

#include "driver/script.h"
#include "support/json.h"

/* ---- The program: program.c -------------------------------------------------------------- */

WM_API int wm_script_main(const wm_script *script, int argc, char **argv);

/* Each command declares the suites anew, since the script may have changed them. */
WM_API void wm_script_forget_suites(void);

/* Where to find CUPTI, unless WARPMARK_CUPTI says. */
WM_API void wm_script_set_cupti(const char *path);

/* The DLPack deleter of a buffer, which does nothing. JAX needs one. */
WM_API void wm_script_keep(void *tensor);

/* The functions that return JSON give {"error"} if they fail. Their text lasts until the next. */
const char *binding_answer(cJSON *object, const problem *error);

/* {"cases": [...]}, with the columns of timings.csv. */
WM_API const char *wm_script_load(const char *path);

/* ---- Timing in the caller's process: bench.c --------------------------------------------- */

typedef struct wm_bench {
    wm_callback *call;
    wm_callback *reset; /* may be NULL */
    int device;
    double warm_up_seconds;
    double seconds;
} wm_bench;

/* {"times_ns": [...], "timer", "gated"} */
WM_API const char *wm_script_bench(const wm_bench *asked);

/* ---- A suite whose calls return their outputs: steps.c ----------------------------------- */

/* `collect` copies what the latest call returned into the outputs, and `discard` lets go of it.
 * Neither is timed, and each may come more than once after a call. */
WM_API void wm_script_set_results(wm_builder *builder, wm_callback *collect, wm_callback *discard,
                                  void *user);

/* The variant is a host variant at the points whose inputs are on the host. */
WM_API void wm_script_follow_inputs(wm_variant_builder *variant);

/* The GPU that this worker has opened, or -1. */
WM_API int wm_script_device(const wm_case *c);

/* In setup, before any buffer. */
WM_API void wm_script_place_inputs(wm_case *c, bool on_host);

/* In a variant's steps. */
WM_API bool wm_script_is_host(const wm_case *c);

/* In a call whose work cannot wait at the gate. */
WM_API void wm_script_ungate(wm_case *c);

/* In setup: calls may write anything to an output or an in-place input. */
WM_API void wm_script_scratch(wm_case *c, const char *name);

/* In setup. NaN keeps the default. */
WM_API void wm_script_tolerance(wm_case *c, const char *name, double relative, double absolute);

/* In setup: of the buffer, where setup has it. */
WM_API uint64_t wm_script_checksum(wm_case *c, const char *name);

/* Of a framework's own memory. It starts at the 8-byte boundary at or below `data`. */
WM_API uint64_t wm_script_checksum_memory(wm_case *c, const char *data, size_t bytes,
                                          bool on_device);

/* Waits for all of the device's work. */
WM_API void wm_script_wait(wm_case *c);

/* Between any two kinds of memory. It has ended when this returns. */
WM_API void wm_script_copy(wm_case *c, void *target, const void *source, size_t bytes,
                           bool on_device);

/* Overwrites memory that a call returned, so that an allocator cannot hand the right answer to a
 * later call. It leaves the buffers alone, except for an output in setup. */
WM_API void wm_script_poison(wm_case *c, void *data, size_t bytes, bool on_device);

/* In setup: a text for the later workers at this point and seed. NULL if there is none. */
WM_API void wm_script_remember(wm_case *c, const char *text);
WM_API const char *wm_script_recall(wm_case *c);

#endif
