/* Suites whose kernels have listings, for the counting passes.
 *
 * STRIDED  gives the kernel of the suite `edited` the loads of `strided` */
#include "counted.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "context.h"
#include "scale.h"

/* The multiplication waits for the load, and so has its samples. */
#define SCALING(path, load_sectors, multiply)                                                      \
    {                                                                                              \
        path, WARPS, {                                                                             \
            {OPCODE_LDG,                                                                           \
             LOAD_LINE,                                                                            \
             .sets = 1 << 2,                                                                       \
             .sectors = (load_sectors),                                                            \
             .ideal_sectors = COALESCED_SECTORS,                                                   \
             .stall = "selected",                                                                  \
             .samples = 1},                                                                        \
                {multiply, MULTIPLY_LINE, .waits_for = 1 << 2, .stall = "long_scoreboard",         \
                 .samples = SAMPLES_PER_SECTOR * (load_sectors)},                                  \
                {OPCODE_STG,                                                                       \
                 STORE_LINE,                                                                       \
                 .sectors = COALESCED_SECTORS,                                                     \
                 .ideal_sectors = COALESCED_SECTORS,                                               \
                 .stall = "not_selected",                                                          \
                 .samples = 2},                                                                    \
            {                                                                                      \
                OPCODE_EXIT, STORE_LINE + 1, .stall = "imc_miss", .samples = 3                     \
            }                                                                                      \
        }                                                                                          \
    }

static const fake_listing COALESCED = SCALING(COUNTED_FILE, COALESCED_SECTORS, OPCODE_FMUL);
static const fake_listing STRIDED = SCALING(COUNTED_FILE, STRIDED_SECTORS, OPCODE_FMUL);
static const fake_listing IN_DOUBLE = SCALING(COUNTED_FILE, COALESCED_SECTORS, OPCODE_DFMA);
static const fake_listing NO_LINES = SCALING(NULL, STRIDED_SECTORS, OPCODE_FMUL);
static const fake_listing ODDLY_NAMED = SCALING(ODD_FILE, STRIDED_SECTORS, OPCODE_FMUL);

/* The first multiplication waits for two loads, and the second for shared memory. */
static const fake_listing TILED = {
    COUNTED_FILE,
    WARPS,
    {{OPCODE_LDG, TILE_LINE, .sets = 1 << 0},
     {OPCODE_LDG, TILE_LINE + 1, .sets = 1 << 1},
     {OPCODE_LDS, TILE_LINE + 2, .sets = 1 << 2, .wavefronts = 8, .ideal_wavefronts = 1},
     {OPCODE_FMUL, TILE_LINE + 3, .waits_for = 3, .stall = "long_scoreboard", .samples = 101},
     {OPCODE_FMUL, TILE_LINE + 4, .waits_for = 1 << 2, .stall = "short_scoreboard", .samples = 40},
     {OPCODE_STL, TILE_LINE + 5, .local_sectors = 4, .stall = "no_instructions", .samples = 5},
     {OPCODE_EXIT, TILE_LINE + 6, .stall = "long_scoreboard", .samples = 7}}};

static void launch_listing(wm_case *c, const char *name, const fake_listing *listing,
                           uint64_t slowdown) {
    scaling arguments = scale_arguments(c);
    fake_kernel kernel = scale_kernel(&arguments);
    kernel.name = name;
    kernel.listing = listing;
    kernel.nanoseconds *= slowdown;
    kernel.blocks = BLOCKS;
    fake_launch(&kernel, wm_stream(c));
}

static void coalesced(wm_case *c) {
    launch_listing(c, "_Z9coalescedPKfPf", &COALESCED, 1);
}

static void twin(wm_case *c) {
    launch_listing(c, "twin", &COALESCED, 1);
}

static void strided(wm_case *c) {
    launch_listing(c, "_Z7stridedPKfPf", &STRIDED, 4);
}

static void lengthy(wm_case *c) {
    launch_listing(c, "lengthy", &COALESCED, 100000);
}

static void in_double(wm_case *c) {
    launch_listing(c, "in_double", &IN_DOUBLE, 2);
}

static void no_lines(wm_case *c) {
    launch_listing(c, "no_lines", &NO_LINES, 4);
}

static void oddly_named(wm_case *c) {
    launch_listing(c, ODD_KERNEL, &ODDLY_NAMED, 4);
}

static void tiled_twice(wm_case *c) {
    launch_listing(c, "tiled", &TILED, 1);
    launch_listing(c, "tiled", &TILED, 1);
}

static void on_host(wm_case *c) {
    scale_reference(c);
    fake_host_work(LONG_NS);
}

static void write_journal(wm_case *c, const char *entry) {
    FILE *stream = fopen("journal", "a");
    if (stream == NULL) {
        wm_fail(c, "cannot open the journal");
    }
    fputs(entry, stream);
    fclose(stream);
}

/* In a process that counts, the file `journal` gets the resets and the calls. */
static void journal_reset(wm_case *c) {
    if (fake_context.on_counted != NULL) {
        write_journal(c, "reset ");
    }
}

static void journaled(wm_case *c) {
    static const char *const WAYS[] = {[FAKE_NOT_COUNTING] = "call\n",
                                       [FAKE_IN_RANGE] = "range\n",
                                       [FAKE_PATCHING] = "patched\n",
                                       [FAKE_SAMPLING] = "sampled\n"};
    if (fake_context.on_counted != NULL) {
        write_journal(c, fake_context.evicted ? "evict " : "");
        write_journal(c, WAYS[fake_context.counting]);
    }
    coalesced(c);
}

WM_SUITE(counted, SCALE_STEPS,
         .variants = {{"coalesced", coalesced},
                      {"twin", twin},
                      {"strided", strided},
                      {"lengthy", lengthy},
                      {"in_double", in_double},
                      {"no_lines", no_lines},
                      {"oddly_named", oddly_named},
                      {"tiled_twice", tiled_twice},
                      {"journaled", journaled, .reset = journal_reset},
                      {"unlisted", launch_scale},
                      {"host", on_host, .host = true}});

WM_SUITE(repeated, .axes = {{"copy", "0,1,2"}}, SCALE_STEPS,
         .variants = {{"coalesced", coalesced}, {"strided", strided}});

static void crashes(wm_case *c) {
    if (fake_context.counting != FAKE_NOT_COUNTING) {
        raise(SIGKILL);
    }
    strided(c);
}

static void hangs_when_sampled(wm_case *c) {
    while (fake_context.counting == FAKE_SAMPLING) {
        pause();
    }
    strided(c);
}

static void faults_when_patched(wm_case *c) {
    strided(c);
    if (fake_context.counting == FAKE_PATCHING) {
        fake_launch(&(fake_kernel){"illegal", .fault = cudaErrorIllegalAddress}, wm_stream(c));
    }
}

WM_SUITE(fragile, SCALE_STEPS,
         .variants = {{"coalesced", coalesced},
                      {"crashes", crashes},
                      {"crashes_too", crashes},
                      {"hangs", hangs_when_sampled},
                      {"faults", faults_when_patched},
                      {"strided", strided}});

static void edited(wm_case *c) {
    bool is_strided = getenv("STRIDED") != NULL;
    launch_listing(c, "edited", is_strided ? &STRIDED : &COALESCED, is_strided ? 4 : 1);
}

WM_SUITE(edited, SCALE_STEPS, .variants = {{"kernel", edited}});
