/* warpmark: declare a benchmark suite, in C11 or CUDA C++.
 *
 * A suite is one operation. It has axes, whose values make points; a set-up step that declares
 * the buffers of a point; a reference; and variants. A case is a variant at a point. Link suites
 * with libwarpmark, which supplies main().
 *
 *     static void setup(wm_case *c) {
 *         size_t n = wm_axis_size(c, "n");
 *         wm_input_uniform(c, "x", WM_F32, n, -1, 1);
 *         wm_output(c, "y", WM_F32, n);
 *     }
 *     WM_SUITE(scale, .axes = {{"n", "2^10:2^26:x4"}}, .setup = setup, .reference = on_host,
 *              .variants = {{"scalar", scalar}, {"vectorized", vectorized}});
 *
 * Steps run in this order, in each worker process:
 *
 *     setup, [reference], for each variant: { prepare, { reset, call }..., release }, teardown
 *
 * Only `call` is timed, and every timed call is verified. Between calls the inputs change their
 * values, at the same addresses. To get other values for inputs that setup fills, the harness may
 * run setup and teardown beforehand with another seed; `reference` runs once for each set of
 * values. No function here returns an error: a mistake, such as an unknown name,
 * ends the step and gives the case the status `error`. Call them on the step's own thread. A C++
 * exception that leaves a step also gives `error`. <warpmark/builder.h> declares suites at run
 * time. This header includes no CUDA header. */
#ifndef WARPMARK_WARPMARK_H
#define WARPMARK_WARPMARK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WM_VERSION "0.1.0"

#define WM_MAX_AXES 16
#define WM_MAX_GRIDS 64
#define WM_MAX_VARIANTS 32
#define WM_MAX_STREAMS 32

#define WM_API __attribute__((visibility("default")))
#define WM_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#define WM_NORETURN __attribute__((noreturn))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Declaring a suite ------------------------------------------------------------------- */

/* The case being run. The harness owns it. */
typedef struct wm_case wm_case;

typedef void wm_step(wm_case *c);

/* Names and text values consist of letters, digits and `_.+-`. */
typedef struct wm_axis {
    const char *name;
    /* The default values: "1,2,4", "2^20", "1:8", "0:100:+25", "2^10:2^26:x4", "even,ragged".
     * They set the axis's type: integer, real if one is written with a point, or else text. */
    const char *values;
    /* What users may ask for: a list, the bounds "1:64", "1:" or ":", or "*" for any text.
     * Without it, a text axis takes its defaults only, and a number is not negative unless a
     * default is. */
    const char *allowed;
    /* For an axis added to an existing suite: the value that older runs had. */
    const char *formerly;
} wm_axis;

typedef struct wm_variant {
    const char *name;
    wm_step *call;    /* timed: launches the work, and need not wait for it */
    wm_step *prepare; /* before the first call: scratch, graphs, library handles */
    wm_step *reset;   /* before every call */
    wm_step *release; /* after the last call, if prepare finished */
    bool host;        /* runs on the CPU, on wm_host() buffers, and needs no GPU */
} wm_variant;

typedef enum wm_metric {
    WM_METRIC_GPU = 0, /* first start to last end of the call's GPU activity */
    WM_METRIC_WALL = 1 /* the host's clock, from the call until the device is idle */
} wm_metric;

/* Always name the fields that you set. C++ also wants them in this order. */
typedef struct wm_suite {
    const char *description;
    wm_axis axes[WM_MAX_AXES];
    /* Points to run in place of the grid of all defaults. Each entry is a point or a small grid,
     * such as "rows=64 columns=1,2"; an axis that it leaves out takes its defaults. */
    const char *points[WM_MAX_GRIDS];
    wm_metric metric;
    wm_step *setup;     /* once a point: declares buffers and work */
    wm_step *teardown;  /* once a point, if setup finished */
    wm_step *reference; /* writes the right outputs through wm_host() */
    wm_step *check;     /* judges the outputs, in place of comparing each with the reference */
    /* Speed-ups are over the first variant that runs on the GPU. */
    wm_variant variants[WM_MAX_VARIANTS];
} wm_suite;

/* Declares a suite at file scope. The arguments after the name initialize a wm_suite. */
#define WM_SUITE(name, ...)                                                                        \
    WM_INITIALIZER_BEGIN                                                                           \
    static const wm_suite wm_suite_##name = {__VA_ARGS__};                                         \
    WM_INITIALIZER_END                                                                             \
    __attribute__((constructor)) static void wm_add_suite_##name(void) {                           \
        wm_add_suite(#name, &wm_suite_##name);                                                     \
    }                                                                                              \
    struct wm_suite

/* Compiles a preset, given as JSON text, into the program, for `--preset name`. */
#define WM_PRESET(name, json)                                                                      \
    __attribute__((constructor)) static void wm_add_preset_##name(void) {                          \
        wm_add_preset(#name, json);                                                                \
    }                                                                                              \
    struct wm_suite

#define WM_INITIALIZER_BEGIN                                                                       \
    _Pragma("GCC diagnostic push")                                                                 \
        _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")
#define WM_INITIALIZER_END _Pragma("GCC diagnostic pop")

/* What the macros call. The arguments must outlive wm_main(). */
WM_API void wm_add_suite(const char *name, const wm_suite *suite);
WM_API void wm_add_preset(const char *name, const char *json);

/* For a program with a main() of its own. Workers are new processes of the same program, so
 * main() must add the same suites each time, and pass on its arguments unchanged. */
WM_API int wm_main(int argc, char **argv);

/* ---- The point --------------------------------------------------------------------------- */

WM_API int64_t wm_axis_int(wm_case *c, const char *axis);
WM_API size_t wm_axis_size(wm_case *c, const char *axis);
WM_API double wm_axis_real(wm_case *c, const char *axis);
WM_API const char *wm_axis_text(wm_case *c, const char *axis);

/* The variant's name, for steps that variants share. NULL in setup, reference and teardown. */
WM_API const char *wm_variant_name(const wm_case *c);

/* A block for your own data, zeroed at first, aligned to 128 bytes, and the same on every request.
 * It lasts until after teardown, or for a variant's block until after release. */
WM_API void *wm_point_state(wm_case *c, size_t bytes);
WM_API void *wm_variant_state(wm_case *c, size_t bytes);

/* The least that one call must do. It gives rates and the fraction of the GPU's limit. */
typedef struct wm_cost {
    uint64_t items;
    uint64_t bytes; /* of device memory, read plus written */
    uint64_t flops;
    uint64_t transfer_bytes; /* between host and device, in the busier direction */
} wm_cost;

/* In setup for every variant, or in prepare for one. */
WM_API void wm_work(wm_case *c, wm_cost cost);

/* The units that do a call's flops. For tensor cores, the type is that of the operands. */
typedef enum wm_arithmetic {
    WM_FLOPS_FP32 = 0,
    WM_FLOPS_FP64 = 1,
    WM_FLOPS_FP16 = 2, /* half2, without tensor cores */
    WM_FLOPS_TENSOR_FP64 = 3,
    WM_FLOPS_TENSOR_TF32 = 4,
    WM_FLOPS_TENSOR_FP16 = 5,
    WM_FLOPS_TENSOR_BF16 = 6,
    WM_FLOPS_TENSOR_FP8 = 7,
    WM_FLOPS_TENSOR_INT8 = 8
} wm_arithmetic;

/* Chooses the ceiling that the flops are compared with, in place of fp32. In setup for every
 * variant, or in prepare for one; before or after wm_work. */
WM_API void wm_flops_kind(wm_case *c, wm_arithmetic kind);

/* ---- Buffers ----------------------------------------------------------------------------- */

typedef enum wm_type {
    WM_I8 = 0,
    WM_U8 = 1,
    WM_I16 = 2,
    WM_U16 = 3,
    WM_I32 = 4,
    WM_U32 = 5,
    WM_I64 = 6,
    WM_U64 = 7,
    WM_F16 = 8,
    WM_BF16 = 9,
    WM_F32 = 10,
    WM_F64 = 11,
    WM_F8_E4M3 = 12,
    WM_F8_E5M2 = 13
} wm_type;

/* Buffers are declared in setup, with `count` in elements. The harness owns them, aligns them to
 * 256 bytes and guards both ends. Declare them all before you fill any: a point that is too
 * large is then skipped with the full number of bytes that it needs. */

/* An input of seeded values from low to high, both included. */
WM_API void wm_input_uniform(wm_case *c, const char *name, wm_type type, size_t count, double low,
                             double high);

/* The same with only `distinct` different values, which are drawn from that range. */
WM_API void wm_input_low_entropy(wm_case *c, const char *name, wm_type type, size_t count,
                                 double low, double high, uint64_t distinct);

/* An input of seeded values from a normal distribution. The type must be a real one. */
WM_API void wm_input_normal(wm_case *c, const char *name, wm_type type, size_t count, double mean,
                            double deviation);

/* An input that setup fills, through wm_host() or on the GPU through wm_device(). It starts as
 * zeros. */
WM_API void wm_input(wm_case *c, const char *name, wm_type type, size_t count);

/* An output. A call must write every element. */
WM_API void wm_output(wm_case *c, const char *name, wm_type type, size_t count);

/* Buffers of structs of `size` bytes. An output is compared member by member, so declare each
 * member that matters with wm_member, before filling any buffer. Other bytes, such as padding, may
 * hold anything. `count` is 1 unless the member is an array. For wm_tolerance and wm_allow_nan,
 * "buffer.member" names one member, and "buffer" every member of a real type. */
WM_API void wm_input_struct(wm_case *c, const char *name, size_t size, size_t count);
WM_API void wm_output_struct(wm_case *c, const char *name, size_t size, size_t count);
WM_API void wm_member(wm_case *c, const char *buffer, const char *member, wm_type type,
                      size_t offset, size_t count);

/* Lets calls leave elements of an output unwritten, as a selection does with its tail. Those that
 * the reference leaves unwritten are not compared. */
WM_API void wm_partial(wm_case *c, const char *name);

/* Declares an input that keeps its values, such as weights, so that variants may preprocess it in
 * prepare. They must still leave the buffer itself as it is. */
WM_API void wm_constant(wm_case *c, const char *name);

/* Lets calls change an input. It is checked as an output and restored, untimed, before each. For an
 * output, it means that calls and the reference add to zeros. */
WM_API void wm_in_place(wm_case *c, const char *name);

/* Makes GPU variants, too, take an input or leave an output in host memory, through wm_host(). */
WM_API void wm_keep_on_host(wm_case *c, const char *name);

/* The buffer in device memory, at one address for the whole point. NULL without a GPU. */
WM_API void *wm_device(wm_case *c, const char *name);

/* The buffer in host memory. What setup writes to an input here reaches the device. An output is
 * the reference's own copy in `reference`, and the variant's result in `check`; ask again in each
 * step. */
WM_API void *wm_host(wm_case *c, const char *name);

WM_API size_t wm_count(wm_case *c, const char *name);

/* In prepare: guarded memory of no particular content, until after release. It is device memory,
 * or host memory for a host variant. */
WM_API void *wm_scratch(wm_case *c, size_t bytes);

/* Value `index` of the seeded sequence `sequence`, in [0, 1). The same in every round. It has
 * another seed while the inputs hold the values of a second setup. */
WM_API double wm_random(const wm_case *c, uint32_t sequence, uint64_t index);

/* Between double and the bits of WM_F16, WM_BF16 or an fp8 type, for references in C. Rounds to
 * nearest. */
WM_API double wm_from_half(wm_type type, uint16_t bits);
WM_API uint16_t wm_to_half(wm_type type, double value);

/* ---- Calls ------------------------------------------------------------------------------- */

/* A cudaStream_t. wm_stream() is stream 0. Work on streams of your own is timed too, but only
 * these and the default stream wait at the gate that keeps host delays out of `gpu` times. */
WM_API struct CUstream_st *wm_stream(wm_case *c);
WM_API struct CUstream_st *wm_stream_at(wm_case *c, size_t index);

/* Names the work that the call launches from here on, until the next phase or its end. */
WM_API void wm_phase(wm_case *c, const char *name);

/* Takes a cudaError_t. Anything but success is wm_fail() with the error's name. */
WM_API void wm_cuda(wm_case *c, int error);

/* ---- Checking ---------------------------------------------------------------------------- */

/* An element passes if |value - expected| <= relative * |expected| + absolute. By default
 * integers must be equal; `relative` is 1e-12 for F64, 1e-5 for F32, 2e-3 for F16, 1.6e-2 for
 * BF16, 0.125 for E4M3 and 0.25 for E5M2; and `absolute` is `relative` times the median magnitude
 * of the expected values that are not 0. */
WM_API void wm_tolerance(wm_case *c, const char *name, double relative, double absolute);

/* Lets a NaN pass where the reference has one. Otherwise no NaN passes. */
WM_API void wm_allow_nan(wm_case *c, const char *name);

/* Says that every element of an output rightly has the same value at this point, whatever the
 * inputs. Otherwise a check that a constant would pass gets a warning. */
WM_API void wm_allow_constant(wm_case *c, const char *name);

/* For a reference or check that would take long:
 *
 *     for (size_t i = 0; i < n; i = wm_next_checked(c, i, n, operations_an_item))
 *
 * visits every item if that is cheap, and otherwise a seeded subset with the first and the last,
 * the same in both steps. Outputs that the reference skips need only be written. */
WM_API size_t wm_next_checked(wm_case *c, size_t item, size_t count, uint64_t operations);

/* In setup, for problems that are too large to check in full on the CPU. With the first, the
 * `reference` step writes the outputs through wm_device(). With the second, one call of that
 * variant is the reference, and the suite needs no such step. */
WM_API void wm_reference_on_device(wm_case *c);
WM_API void wm_reference_variant(wm_case *c, const char *variant);

/* In check: the reference's copy of an output, and the default comparison with it. */
WM_API const void *wm_expected(wm_case *c, const char *name);
WM_API void wm_compare(wm_case *c, const char *name);

/* ---- Giving up --------------------------------------------------------------------------- */

/* These three leave the step at once, by longjmp, so they run no C++ destructor. In setup or
 * reference they apply to the whole point. */
WM_API WM_NORETURN void wm_skip(wm_case *c, const char *reason, ...) WM_PRINTF(2);
WM_API WM_NORETURN void wm_wrong(wm_case *c, const char *reason, ...) WM_PRINTF(2);
WM_API WM_NORETURN void wm_fail(wm_case *c, const char *reason, ...) WM_PRINTF(2);

/* In setup: skips one variant at this point. Leaves the step if no variant is left to run. */
WM_API void wm_skip_variant(wm_case *c, const char *variant, const char *reason, ...) WM_PRINTF(3);

#ifdef __cplusplus
}
#endif

#endif
