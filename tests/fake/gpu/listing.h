/* A fake kernel's machine code, with what CUPTI counts for each instruction in one launch. */
#ifndef FAKE_LISTING_H
#define FAKE_LISTING_H

#include <stddef.h>
#include <stdint.h>

enum { FAKE_MAX_INSTRUCTIONS = 8 };

/* The low twelve bits of an instruction of sm_90. */
typedef enum fake_opcode {
    OPCODE_END_OF_LISTING = 0,
    OPCODE_FMUL = 0x220,
    OPCODE_DFMA = 0x22b,
    OPCODE_EXIT = 0x94d,
    OPCODE_LDG = 0x981,
    OPCODE_LDS = 0x984,
    OPCODE_STG = 0x986,
    OPCODE_STL = 0x387
} fake_opcode;

typedef struct fake_instruction {
    fake_opcode opcode;
    int line;
    unsigned sets; /* these two have a bit for each scoreboard; it sets one at most */
    unsigned waits_for;

    uint64_t sectors; /* these are for each execution */
    uint64_t ideal_sectors;
    uint64_t wavefronts;
    uint64_t ideal_wavefronts;
    uint64_t local_sectors;

    const char *stall; /* as CUPTI's name for it ends */
    uint32_t samples;
} fake_instruction;

typedef struct fake_listing {
    const char *file; /* NULL for no line information */
    uint64_t warps;   /* each executes every instruction once, with all its threads */
    fake_instruction instructions[FAKE_MAX_INSTRUCTIONS];
} fake_listing;

/* 0 for NULL. */
static inline uint32_t fake_listing_length(const fake_listing *self) {
    uint32_t length = 0;
    while (self != NULL && length < FAKE_MAX_INSTRUCTIONS &&
           self->instructions[length].opcode != OPCODE_END_OF_LISTING) {
        length++;
    }
    return length;
}

#endif
