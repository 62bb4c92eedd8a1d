#include "device/flops_kernel.h"

#include <stdio.h>

#include "support/memory.h"

enum { WARP_THREADS = 32, WARPGROUP_THREADS = 128, HOPPER = 90 };

/* A turn is STEPS instructions for each chain. Each step has operands of its own. */
enum { STEPS = 4, CHAINS = 8 };

/* wgmma reads B from shared memory: 256 rows of 128 bytes, of which each step takes 32. */
enum { TILE_BYTES = 256 * 128, STEP_BYTES = 32, DESCRIPTOR_UNIT_BYTES = 16 };

/* The 128-byte swizzle, 1,024 bytes between groups of eight rows, and no address yet. */
#define TILE_DESCRIPTOR "0x4000004000010000"

typedef enum instruction_family { FMA, MMA, WGMMA } instruction_family;

/* D += A B, with A of m by k elements and B of k by n. */
typedef struct instruction {
    flops_kind kind;
    instruction_family family;
    int capability; /* the first that has it; wgmma is in no other */
    const char *ptx_version;
    struct {
        int m, n, k;
    } shape;
    struct {
        int d, a, b;
    } registers; /* of each thread */
    const char *types;
    /* An FMA's B, which is 0.75, since a third register would stall on the register banks. Or
     * wgmma's last operands: no negation, and no transposition. */
    const char *constants;
} instruction;

/* The first row that a GPU has is its fastest. mma.sync adds fp16 products up in fp16, which is
 * twice as fast on GeForce cards. */
static const instruction INSTRUCTIONS[] = {
    {FLOPS_FP64, FMA, 70, "7.0", {1, 1, 1}, {1, 1}, "f64", "0x3FE8000000000000"},
    {FLOPS_FP16, FMA, 70, "7.0", {2, 1, 1}, {1, 1}, "f16x2", "0x3A003A00"},
    {FLOPS_TENSOR_FP64, MMA, 90, "8.0", {16, 8, 8}, {4, 4, 2}, "f64.f64.f64.f64"},
    {FLOPS_TENSOR_FP64, MMA, 80, "7.0", {8, 8, 4}, {2, 1, 1}, "f64.f64.f64.f64"},
    {FLOPS_TENSOR_TF32, WGMMA, 90, "8.0", {64, 256, 8}, {128, 4}, "f32.tf32.tf32", ", 1, 1"},
    {FLOPS_TENSOR_TF32, MMA, 80, "7.0", {16, 8, 8}, {4, 4, 2}, "f32.tf32.tf32.f32"},
    {FLOPS_TENSOR_FP16, WGMMA, 90, "8.0", {64, 256, 16}, {128, 4}, "f32.f16.f16", ", 1, 1, 0"},
    {FLOPS_TENSOR_FP16, MMA, 80, "7.0", {16, 8, 16}, {2, 4, 2}, "f16.f16.f16.f16"},
    {FLOPS_TENSOR_FP16, MMA, 75, "7.0", {16, 8, 8}, {2, 2, 1}, "f16.f16.f16.f16"},
    {FLOPS_TENSOR_BF16, WGMMA, 90, "8.0", {64, 256, 16}, {128, 4}, "f32.bf16.bf16", ", 1, 1, 0"},
    {FLOPS_TENSOR_BF16, MMA, 80, "7.0", {16, 8, 16}, {4, 4, 2}, "f32.bf16.bf16.f32"},
    {FLOPS_TENSOR_FP8, WGMMA, 90, "8.0", {64, 256, 32}, {128, 4}, "f32.e4m3.e4m3", ", 1, 1"},
    {FLOPS_TENSOR_FP8, MMA, 89, "8.4", {16, 8, 32}, {4, 4, 2}, "f32.e4m3.e4m3.f32"},
    {FLOPS_TENSOR_INT8, WGMMA, 90, "8.0", {64, 256, 32}, {128, 4}, "s32.s8.s8", ""},
    {FLOPS_TENSOR_INT8, MMA, 80, "7.0", {16, 8, 32}, {4, 4, 2}, "s32.s8.s8.s32"},
    {FLOPS_TENSOR_INT8, MMA, 75, "7.0", {8, 8, 16}, {2, 1, 1}, "s32.s8.s8.s32"},
};

/* Zeros would draw less power than real data does. The fp8 values stop short of 127, its NaN. */
static const struct {
    size_t bytes;
    generator_spec values;
} OPERANDS[FLOPS_KIND_COUNT] = {
    [FLOPS_FP64] = {8, {WM_F64, .low = -1, .width = 2}},
    [FLOPS_FP16] = {2, {WM_F16, .low = -1, .width = 2}},
    [FLOPS_TENSOR_FP64] = {8, {WM_F64, .low = -1, .width = 2}},
    [FLOPS_TENSOR_TF32] = {4, {WM_F32, .low = -1, .width = 2}},
    [FLOPS_TENSOR_FP16] = {2, {WM_F16, .low = -1, .width = 2}},
    [FLOPS_TENSOR_BF16] = {2, {WM_BF16, .low = -1, .width = 2}},
    [FLOPS_TENSOR_FP8] = {1, {WM_U8, .choices = 127}},
    [FLOPS_TENSOR_INT8] = {1, {WM_U8, .choices = 256}},
};

static const instruction *find_instruction(flops_kind kind, int capability) {
    for (const instruction *each = INSTRUCTIONS; each < INSTRUCTIONS + LENGTH(INSTRUCTIONS);
         each++) {
        if (each->kind == kind && each->capability <= capability &&
            (each->family != WGMMA || capability == HOPPER)) {
            return each;
        }
    }
    return NULL;
}

/* Independent accumulators hide an instruction's latency. wgmma is asynchronous, and needs one. */
static int chains_of(const instruction *self) {
    return self->family == WGMMA ? 1 : CHAINS;
}

static int register_bits(const instruction *self) {
    return OPERANDS[self->kind].bytes == 8 ? 64 : 32;
}

/* Where the first thread's value of a register is, among the operands. */
static int register_offset(const instruction *self, int index) {
    return index * FLOPS_BLOCK_THREADS * register_bits(self) / 8;
}

static void put_heading(FILE *ptx, const instruction *self) {
    fprintf(ptx,
            ".version %s\n.target sm_%d%s\n.address_size 64\n"
            ".visible .entry " FLOPS_KERNEL_NAME "(.param .u64 operands, .param .u32 turns)\n"
            ".maxntid %d, 1, 1\n{\n",
            self->ptx_version, self->capability, self->family == WGMMA ? "a" : "",
            FLOPS_BLOCK_THREADS);
    fprintf(ptx,
            ".reg .pred more;\n.reg .b32 thread, left;\n.reg .b64 mine;\n"
            "ld.param.u32 left, [turns];\nld.param.u64 mine, [operands];\n"
            "cvta.to.global.u64 mine, mine;\nmov.u32 thread, %%tid.x;\n"
            "mad.wide.u32 mine, thread, %d, mine;\n",
            register_bits(self) / 8);
}

/* Declares and loads `count` registers. Returns the index of the next one among the operands. */
static int put_loads(FILE *ptx, const instruction *self, char matrix, int count, int first) {
    fprintf(ptx, ".reg .b%d %c<%d>;\n", register_bits(self), matrix, count);
    for (int i = 0; i < count; i++) {
        fprintf(ptx, "ld.global.b%d %c%d, [mine + %d];\n", register_bits(self), matrix, i,
                register_offset(self, first + i));
    }
    return first + count;
}

/* Copies B to shared memory, and leaves each step's descriptor in the register b<step>. */
static void put_tile(FILE *ptx, const instruction *self) {
    fprintf(
        ptx,
        ".shared .align 1024 .b8 tile[%d];\n.reg .b32 word, place;\n.reg .b64 start, b<%d>;\n"
        "mov.u32 place, tile;\ncvt.u64.u32 start, place;\nmad.lo.u32 place, thread, 4, place;\n",
        TILE_BYTES, STEPS);
    for (int offset = 0; offset < TILE_BYTES; offset += register_offset(self, 1)) {
        fprintf(ptx, "ld.global.b32 word, [mine + %d];\nst.shared.b32 [place + %d], word;\n",
                FLOPS_OPERAND_BYTES - TILE_BYTES + offset, offset);
    }
    fprintf(ptx,
            "fence.proxy.async.shared::cta;\nbar.sync 0;\n"
            "and.b64 start, start, 0x3FFFF;\ndiv.u64 start, start, %d;\n"
            "or.b64 start, start, " TILE_DESCRIPTOR ";\n",
            DESCRIPTOR_UNIT_BYTES);
    for (int step = 0; step < STEPS; step++) {
        fprintf(ptx, "add.u64 b%d, start, %d;\n", step, step * STEP_BYTES / DESCRIPTOR_UNIT_BYTES);
    }
}

/* Group `index` of a matrix's registers, such as "{d4, d5, d6, d7}", and then `after`. */
static void put_vector(FILE *ptx, char matrix, int index, int count, const char *after) {
    for (int i = 0; i < count; i++) {
        fprintf(ptx, "%s%c%d", i == 0 ? "{" : ", ", matrix, index * count + i);
    }
    fprintf(ptx, "}%s", after);
}

static void put_instruction(FILE *ptx, const instruction *self, int step, int chain) {
    if (self->family == FMA) {
        fprintf(ptx, "fma.rn.%s d%d, a%d, b, d%d;\n", self->types, chain, step, chain);
        return;
    }
    bool is_wgmma = self->family == WGMMA;
    fprintf(ptx, "%s.sync.aligned.m%dn%dk%d%s.%s ", is_wgmma ? "wgmma.mma_async" : "mma",
            self->shape.m, self->shape.n, self->shape.k, is_wgmma ? "" : ".row.col", self->types);
    put_vector(ptx, 'd', chain, self->registers.d, ", ");
    put_vector(ptx, 'a', step, self->registers.a, ", ");
    if (is_wgmma) {
        fprintf(ptx, "b%d, 1%s;\n", step, self->constants);
    } else {
        put_vector(ptx, 'b', step, self->registers.b, ", ");
        put_vector(ptx, 'd', chain, self->registers.d, ";\n");
    }
}

/* An FMA is so short that a turn needs many for the loop to cost under 1%. */
static int steps_per_turn(const instruction *self) {
    return self->family == FMA ? 16 * STEPS : 2 * STEPS;
}

/* While one warpgroup waits for its wgmma, the block's other keeps the tensor cores busy. */
static void put_loop(FILE *ptx, const instruction *self) {
    bool is_wgmma = self->family == WGMMA;
    fprintf(ptx, "turn:\n.pragma \"nounroll\";\n%s", is_wgmma ? "wgmma.fence.sync.aligned;\n" : "");
    for (int step = 0; step < steps_per_turn(self); step++) {
        for (int chain = 0; chain < chains_of(self); chain++) {
            put_instruction(ptx, self, step % STEPS, chain);
        }
    }
    if (is_wgmma) {
        fputs("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;\n", ptx);
    }
    fputs("sub.u32 left, left, 1;\nsetp.ne.u32 more, left, 0;\n@more bra.uni turn;\n", ptx);
}

/* The stores keep the compiler from removing the work. All blocks store the same values. */
static void put_kernel(FILE *ptx, const instruction *self) {
    int accumulators = chains_of(self) * self->registers.d;
    put_heading(ptx, self);
    if (self->family == WGMMA) {
        put_tile(ptx, self);
    }
    int next = put_loads(ptx, self, 'd', accumulators, 0);
    next = put_loads(ptx, self, 'a', STEPS * self->registers.a, next);
    if (self->family == MMA) {
        put_loads(ptx, self, 'b', STEPS * self->registers.b, next);
    } else if (self->family == FMA) {
        int bits = register_bits(self);
        fprintf(ptx, ".reg .b%d b;\nmov.b%d b, %s;\n", bits, bits, self->constants);
    }
    put_loop(ptx, self);
    for (int i = 0; i < accumulators; i++) {
        fprintf(ptx, "st.global.b%d [mine + %d], d%d;\n", register_bits(self),
                FLOPS_OPERAND_BYTES + register_offset(self, i), i);
    }
    fputs("ret;\n}\n", ptx);
}

static double flops_per_turn(const instruction *self) {
    static const int THREADS[] = {[FMA] = 1, [MMA] = WARP_THREADS, [WGMMA] = WARPGROUP_THREADS};
    double each = 2.0 * self->shape.m * self->shape.n * self->shape.k;
    return each * steps_per_turn(self) * chains_of(self) * FLOPS_BLOCK_THREADS /
           THREADS[self->family];
}

bool flops_kernel_create(flops_kind kind, int capability, flops_kernel *kernel) {
    const instruction *found = find_instruction(kind, capability);
    if (found == NULL) {
        return false;
    }
    /* Only one block of wgmma's accumulators fits in a multiprocessor's registers. */
    *kernel = (flops_kernel){.blocks_per_multiprocessor = found->family == WGMMA ? 1 : 4,
                             .flops_per_turn = flops_per_turn(found),
                             .operands = OPERANDS[kind].values,
                             .operand_count = FLOPS_OPERAND_BYTES / OPERANDS[kind].bytes};
    size_t length = 0;
    FILE *ptx = must_have(open_memstream(&kernel->ptx, &length));
    put_kernel(ptx, found);
    must_have(fclose(ptx) == 0 ? kernel->ptx : NULL);
    return true;
}

/* After Hopper, all but the GPUs of capability 12 have tcgen05.mma. Other cards have forms of the
 * fp8 mma.sync that need a newer driver, and that on GeForce are twice as fast. */
bool flops_kernel_is_lower_bound(flops_kind kind, int capability) {
    const instruction *found = find_instruction(kind, capability);
    bool has_tcgen05 = capability > HOPPER && capability / 10 != 12;
    return found != NULL && found->family == MMA && kind != FLOPS_TENSOR_FP64 &&
           (has_tcgen05 || kind == FLOPS_TENSOR_FP8);
}
