#include "cubin/machine_code.h"

#include <stdlib.h>

#include "support/memory.h"

/* The rest of the low twelve bits gives the form of the operands. */
enum { OPCODE_MASK = 0x1ff, NO_SCOREBOARD = 7, MAX_LOOK_BACK = 2048 };
enum { CALL = 0x144, BRANCH = 0x147, EXIT = 0x14d, RETURN = 0x150 };

/* As nvdisasm shows them for sm_75 to sm_120. */
static const instruction_kind KINDS[OPCODE_MASK + 1] = {
    [0x180] = KIND_LOAD,          /* LD */
    [0x181] = KIND_LOAD,          /* LDG */
    [0x1ae] = KIND_LOAD,          /* LDGSTS */
    [0x166] = KIND_LOAD,          /* TLD */
    [0x185] = KIND_STORE,         /* ST */
    [0x186] = KIND_STORE,         /* STG */
    [0x18a] = KIND_ATOMIC,        /* ATOM */
    [0x18b] = KIND_ATOMIC,        /* ATOM.CAS */
    [0x1a2] = KIND_ATOMIC,        /* ATOM of floats */
    [0x1a8] = KIND_ATOMIC,        /* ATOMG */
    [0x1a9] = KIND_ATOMIC,        /* ATOMG.CAS */
    [0x1a3] = KIND_ATOMIC,        /* ATOMG of floats */
    [0x18e] = KIND_ATOMIC,        /* RED */
    [0x1a6] = KIND_ATOMIC,        /* RED of floats */
    [0x184] = KIND_SHARED,        /* LDS */
    [0x188] = KIND_SHARED,        /* STS */
    [0x03b] = KIND_SHARED,        /* LDSM */
    [0x044] = KIND_SHARED,        /* STSM */
    [0x18c] = KIND_SHARED_ATOMIC, /* ATOMS */
    [0x18d] = KIND_SHARED_ATOMIC, /* ATOMS.CAS */
    [0x183] = KIND_LOCAL,         /* LDL */
    [0x187] = KIND_LOCAL,         /* STL */
    [0x028] = KIND_FP64,          /* DMUL */
    [0x029] = KIND_FP64,          /* DADD */
    [0x02a] = KIND_FP64,          /* DSETP */
    [0x02b] = KIND_FP64,          /* DFMA */
    [0x110] = KIND_FP64,          /* F2F.F64 */
    [0x113] = KIND_FP64,          /* FRND.F64 */
    [0x037] = KIND_TENSOR,        /* IMMA */
    [0x03c] = KIND_TENSOR,        /* HMMA */
    [0x03f] = KIND_TENSOR,        /* DMMA */
    [0x07a] = KIND_TENSOR,        /* QMMA */
    [0x1f0] = KIND_TENSOR,        /* HGMMA */
    [0x1f1] = KIND_TENSOR,        /* IGMMA */
    [0x1f3] = KIND_TENSOR,        /* QGMMA */
    [0x1ea] = KIND_TENSOR,        /* UTCHMMA, UTCIMMA, UTCQMMA */
    [0x105] = KIND_SPECIAL,       /* F2I */
    [0x106] = KIND_SPECIAL,       /* I2F */
    [0x107] = KIND_SPECIAL,       /* FRND */
    [0x108] = KIND_SPECIAL,       /* MUFU */
    [0x111] = KIND_SPECIAL,       /* F2I of 64 bits */
    [0x112] = KIND_SPECIAL,       /* I2F of 64 bits */
};

typedef struct encoding {
    uint64_t low;
    uint64_t high;
} encoding;

static unsigned scoreboard_bit(uint64_t field) {
    return (field & 7) == NO_SCOREBOARD ? 0 : 1U << (field & 7);
}

static instruction decode(encoding bits) {
    return (instruction){.kind = KINDS[bits.low & OPCODE_MASK],
                         .sets = scoreboard_bit(bits.high >> 46) | scoreboard_bit(bits.high >> 49),
                         .waits_for = (unsigned)(bits.high >> 52) & 0x3f};
}

/* A call holds the distance from the next instruction. Since sm_90 its low bits are apart. */
static bool calls(encoding bits, size_t index, size_t target) {
    uint64_t distance = (target - index - 1) * INSTRUCTION_BYTES;
    uint64_t upper = bits.low >> 34;
    uint64_t lower = (bits.low >> 16) & 0xff;
    return (bits.low & OPCODE_MASK) == CALL &&
           (upper << 2 == distance || ((upper << 8) | lower) << 2 == distance);
}

static bool starts_routine(const elf_file *file, size_t section, size_t index) {
    bool found = false;
    for (const Elf64_Sym *each = file->symbols; each < file->symbols + file->symbol_count; each++) {
        found |= each->st_shndx == section && each->st_value == index * INSTRUCTION_BYTES;
    }
    return found;
}

/* The compiler puts routines such as division and pow after the kernel, with no lines. They get
 * the line of their first call. Any other instruction with no row has that of the one before. */
static size_t instruction_with_same_line(const elf_file *file, size_t section,
                                         const encoding *words, size_t index) {
    uint64_t before = words[index - 1].low & OPCODE_MASK;
    bool is_reached_by_call = before == RETURN || before == EXIT || before == BRANCH;
    if (is_reached_by_call && starts_routine(file, section, index)) {
        for (size_t call = 0; call < index; call++) {
            if (calls(words[call], call, index)) {
                return call;
            }
        }
    }
    return index - 1;
}

static void locate(machine_code *self, const elf_file *file, const line_table *lines,
                   size_t section, const encoding *words) {
    for (const line_row *row = lines->rows; row < lines->rows + lines->count; row++) {
        if (row->section == section && row->offset / INSTRUCTION_BYTES < self->count) {
            self->items[row->offset / INSTRUCTION_BYTES].location = row->location;
        }
    }
    for (size_t i = 1; i < self->count; i++) {
        if (self->items[i].location.file == NULL && self->items[i - 1].location.file != NULL) {
            self->items[i].location =
                self->items[instruction_with_same_line(file, section, words, i)].location;
        }
    }
}

machine_code machine_code_read(const elf_file *file, const line_table *lines, const char *symbol) {
    size_t section = elf_find_function_section(file, CODE_PREFIX, symbol);
    size_t bytes = 0;
    encoding *words = elf_copy_section(file, section, &bytes);
    machine_code self = {.count = bytes / INSTRUCTION_BYTES};
    self.items = allocate(self.count, sizeof *self.items);
    for (size_t i = 0; i < self.count; i++) {
        self.items[i] = decode(words[i]);
    }
    locate(&self, file, lines, section, words);
    free(words);
    return self;
}

static bool leaves_the_sm(instruction_kind kind) {
    return kind == KIND_LOAD || kind == KIND_STORE || kind == KIND_ATOMIC || kind == KIND_LOCAL;
}

/* The search goes back to the previous wait on each scoreboard, and on from the end of the function
 * for a result of an earlier iteration. */
size_t machine_code_producers(const machine_code *self, size_t index, bool long_latency,
                              size_t producers[MAX_PRODUCERS]) {
    size_t found = 0;
    unsigned open = self->items[index].waits_for;
    for (size_t back = 1; back < self->count && back < MAX_LOOK_BACK && open != 0; back++) {
        if (found == MAX_PRODUCERS || (back == index + 1 && found > 0)) {
            break;
        }
        size_t at = (index + self->count - back) % self->count;
        const instruction *each = &self->items[at];
        if ((each->sets & open) != 0 && leaves_the_sm(each->kind) == long_latency) {
            producers[found++] = at;
        }
        open &= found > 0 ? ~each->waits_for : ~0U;
    }
    return found;
}
