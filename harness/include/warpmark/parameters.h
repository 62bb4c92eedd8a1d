/* warpmark: give a variant parameters, for `tune` to search.
 *
 *     static void tiled(wm_case *c) {
 *         int block = (int)wm_parameter_int(c, "block"), items = (int)wm_parameter_int(c, "items");
 *         ...
 *     }
 *     WM_SUITE(scale, ..., .variants = {{"tiled", tiled}});
 *     WM_TUNING("scale", "tiled",
 *               .parameters = {{"block", "32:1024:x2", "256"}, {"items", "1,2,4,8"}},
 *               .constraints = {"block * items <= 4096", "n % items == 0"});
 *
 * A configuration is one value for each parameter. It is no part of a case's id. Every command
 * uses the default configuration, unless --tuned gives it a table. Errors are handled as in
 * <warpmark/warpmark.h>. This header includes no CUDA header. */
#ifndef WARPMARK_PARAMETERS_H
#define WARPMARK_PARAMETERS_H

#include <warpmark/builder.h>

#define WM_MAX_PARAMETERS 32
#define WM_MAX_CONSTRAINTS 32

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Declaring --------------------------------------------------------------------------- */

typedef struct wm_parameter {
    const char *name;          /* a C identifier that starts with a letter, and is no axis's name */
    const char *values;        /* as for an axis: "1,2,4", "32:1024:x2", "row,column" */
    const char *default_value; /* one of them; the first if NULL */
} wm_parameter;

/* CUDA source that NVRTC compiles for each configuration, with every parameter defined as a macro
 * of its name. Set `file` or `text`. */
typedef struct wm_source {
    /* A relative path is looked for next to the program, and then next to `declared_in`, or in the
     * current folder if that is NULL. */
    const char *file;
    const char *text;
    const char *options;     /* for NVRTC, with spaces between; may be NULL */
    const char *declared_in; /* __FILE__, which WM_TUNING supplies */
} wm_source;

/* Always name the fields that you set. C++ also wants them in this order. */
typedef struct wm_tuning {
    wm_parameter parameters[WM_MAX_PARAMETERS];
    /* C expressions of parameters and axes. A configuration is valid if all of them are true. */
    const char *constraints[WM_MAX_CONSTRAINTS];
    wm_source source;
} wm_tuning;

/* Gives parameters to a variant, at file scope. The two names are strings, and the arguments after
 * them initialize a wm_tuning. */
#define WM_TUNING(suite, variant, ...) WM_TUNING_EXPANDED(__COUNTER__, suite, variant, __VA_ARGS__)

#define WM_TUNING_EXPANDED(number, ...) WM_TUNING_NUMBERED(number, __VA_ARGS__)
#define WM_TUNING_NUMBERED(number, suite, variant, ...)                                            \
    WM_INITIALIZER_BEGIN                                                                           \
    static const wm_tuning wm_tuning_##number = {__VA_ARGS__};                                     \
    WM_INITIALIZER_END                                                                             \
    __attribute__((constructor)) static void wm_add_tuning_##number(void) {                        \
        wm_add_tuning(suite, variant, &wm_tuning_##number, __FILE__);                              \
    }                                                                                              \
    struct wm_tuning

/* What the macro calls. The arguments must outlive wm_main(). */
WM_API void wm_add_tuning(const char *suite, const char *variant, const wm_tuning *tuning,
                          const char *declared_in);

/* The same for the builder API. Texts are copied. */
WM_API void wm_variant_add_parameter(wm_variant_builder *variant, const wm_parameter *parameter);
WM_API void wm_variant_add_constraint(wm_variant_builder *variant, const char *constraint);
WM_API void wm_variant_set_source(wm_variant_builder *variant, const wm_source *source);

/* The variant that was added last. If there is none, that is a mistake in the declaration, and the
 * result is a placeholder. */
WM_API wm_variant_builder *wm_builder_latest_variant(wm_builder *suite);

/* ---- In a variant's steps ---------------------------------------------------------------- */

/* A parameter keeps its value from prepare to release. One process may run a variant many times
 * with other values, so keep nothing that depends on them in static variables. */
WM_API int64_t wm_parameter_int(wm_case *c, const char *parameter);
WM_API double wm_parameter_real(wm_case *c, const char *parameter);
WM_API const char *wm_parameter_text(wm_case *c, const char *parameter);

/* A y or z of 0 stands for 1. */
typedef struct wm_launch_config {
    unsigned grid[3];
    unsigned block[3];
    unsigned shared_bytes; /* dynamic; the kernel's limit is raised to it */
} wm_launch_config;

/* Launches an `extern "C"` kernel of the variant's source on wm_stream(). `arguments` holds the
 * address of each argument, as for cudaLaunchKernel. */
WM_API void wm_launch(wm_case *c, const char *kernel, wm_launch_config config, void **arguments);

/* That kernel as a CUfunction, for the driver API. It lasts until after release. */
WM_API struct CUfunc_st *wm_kernel(wm_case *c, const char *kernel);

#ifdef __cplusplus
}
#endif

#endif
