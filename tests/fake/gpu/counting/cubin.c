#include "cubin.h"

#include <cupti_pcsampling.h>
#include <stdio.h>
#include <string.h>

#include "support/hash.h"

enum { NO_SCOREBOARD = 7, ALWAYS_EXECUTED = 0x7000, MAX_PATH_BYTES = 256, BARRIERS_SHIFT = 20 };
enum { COPY = 1, ADVANCE_PC, ADVANCE_LINE };

#define LINE_SECTION_NAME ".debug_line"

static void encode(const fake_instruction *from, uint64_t words[2]) {
    uint64_t written = from->sets != 0 ? (uint64_t)__builtin_ctz(from->sets) : NO_SCOREBOARD;
    words[0] = ALWAYS_EXECUTED | from->opcode;
    words[1] = written << 46 | (uint64_t)NO_SCOREBOARD << 49 | (uint64_t)from->waits_for << 52;
}

static uint8_t *put(uint8_t *end, const void *data, size_t bytes) {
    return mempcpy(end, data, bytes);
}

#define PUT_BYTES(end, ...) put(end, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

/* A length counts the bytes that follow it. */
static void set_length(uint8_t *place, const uint8_t *end) {
    uint32_t length = (uint32_t)(end - place) - (uint32_t)sizeof length;
    put(place, &length, sizeof length);
}

/* Version 2, with three standard opcodes, no folders and one file. */
static uint8_t *put_line_header(uint8_t *start, const char *file) {
    uint8_t *length = PUT_BYTES(start, 2, 0);
    uint8_t *end = PUT_BYTES(length + sizeof(uint32_t), 1, 1, 0, 1, ADVANCE_LINE + 1, 0, 1, 1, 0);
    end = put(end, file, strnlen(file, MAX_PATH_BYTES));
    end = PUT_BYTES(end, 0, 0, 0, 0, 0);
    set_length(length, end);
    return end;
}

/* Returns the table's size. Neighbouring instructions must be fewer than 64 lines apart. */
static size_t put_lines(const fake_listing *listing, fake_cubin *cubin) {
    uint8_t *end = put_line_header(cubin->lines + sizeof(uint32_t), listing->file);
    uint8_t *address = PUT_BYTES(end, 0, 1 + sizeof(uint64_t), 2);
    cubin->relocation = (Elf64_Rela){(Elf64_Addr)(address - cubin->lines), ELF64_R_INFO(1, 0)};
    end = address + sizeof(uint64_t);
    int line = 1;
    for (uint32_t i = 0; i < fake_listing_length(listing); i++) {
        uint8_t step = (uint8_t)((listing->instructions[i].line - line) & 0x7f);
        end = PUT_BYTES(end, ADVANCE_LINE, step, COPY, ADVANCE_PC, FAKE_INSTRUCTION_BYTES);
        line = listing->instructions[i].line;
    }
    end = PUT_BYTES(end, 0, 1, 1);
    set_length(cubin->lines, end);
    return (size_t)(end - cubin->lines);
}

#define SECTION(member, bytes, ...)                                                                \
    (Elf64_Shdr) {                                                                                 \
        .sh_offset = offsetof(fake_cubin, member), .sh_size = (bytes), __VA_ARGS__                 \
    }

static void add_listing(const fake_listing *listing, fake_cubin *cubin) {
    uint32_t length = fake_listing_length(listing);
    for (uint32_t i = 0; i < length; i++) {
        encode(&listing->instructions[i], cubin->code[i]);
    }
    cubin->sections[CODE_SECTION].sh_size = length * FAKE_INSTRUCTION_BYTES;
    cubin->symbols[1].st_shndx = CODE_SECTION;
    cubin->sections[SYMBOL_SECTION] =
        SECTION(symbols, sizeof cubin->symbols, .sh_type = SHT_SYMTAB);
    if (listing->file != NULL) {
        cubin->sections[LINE_SECTION] = SECTION(lines, put_lines(listing, cubin), .sh_name = 1);
        cubin->sections[RELOCATION_SECTION] = SECTION(relocation, sizeof cubin->relocation,
                                                      .sh_type = SHT_RELA, .sh_info = LINE_SECTION);
    }
}

void fake_cubin_make(const fake_kernel *kernel, fake_cubin *cubin) {
    memset(cubin, 0, sizeof *cubin);
    cubin->file = (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
                               .e_shoff = offsetof(fake_cubin, sections),
                               .e_shnum = SECTIONS,
                               .e_shstrndx = NAMES_SECTION};
    snprintf(cubin->names, sizeof cubin->names, "%c" LINE_SECTION_NAME "%c.text.%s", 0, 0,
             kernel->name);
    cubin->sections[NAMES_SECTION] = SECTION(names, sizeof cubin->names, .sh_type = SHT_STRTAB);
    cubin->sections[CODE_SECTION] =
        SECTION(code, sizeof kernel->code, .sh_name = 1 + sizeof LINE_SECTION_NAME);
    cubin->sections[CODE_SECTION].sh_flags = (Elf64_Xword)kernel->barriers << BARRIERS_SHIFT;
    cubin->code[0][0] = kernel->code;
    if (kernel->listing != NULL) {
        add_listing(kernel->listing, cubin);
    }
}

uint64_t fake_cubin_checksum(const fake_kernel *kernel) {
    fake_cubin cubin;
    fake_cubin_make(kernel, &cubin);
    return checksum_of(&cubin, sizeof cubin);
}

CUptiResult cuptiGetCubinCrc(CUpti_GetCubinCrcParams *pParams) {
    pParams->cubinCrc = checksum_of(pParams->cubin, pParams->cubinSize);
    return CUPTI_SUCCESS;
}
