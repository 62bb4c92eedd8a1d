#include "cubin/barriers.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* An entry of a function's .nv.info section. In the sized format, `value` bytes follow it. */
typedef struct attribute {
    uint8_t format;
    uint8_t kind;
    uint16_t value;
} attribute;

enum { EIFMT_SVAL = 4, EIATTR_NUM_BARRIERS = 0x4c };

/* Older cubins have no such attribute, and keep the count in the flags of the code's section. */
enum { SHF_BARRIERS_SHIFT = 20, SHF_BARRIERS_MASK = 0x1f };

double cubin_barriers(const elf_file *file, const char *symbol) {
    size_t code = elf_find_function_section(file, CODE_PREFIX, symbol);
    if (code == file->count) {
        return NAN;
    }
    uint64_t count = file->sections[code].header.sh_flags >> SHF_BARRIERS_SHIFT & SHF_BARRIERS_MASK;
    size_t bytes = 0;
    char *entries =
        elf_copy_section(file, elf_find_function_section(file, ".nv.info.", symbol), &bytes);
    for (size_t at = 0; at + sizeof(attribute) <= bytes;) {
        attribute each;
        memcpy(&each, entries + at, sizeof each);
        count = each.kind == EIATTR_NUM_BARRIERS ? each.value : count;
        at += sizeof each + (each.format == EIFMT_SVAL ? each.value : 0);
    }
    free(entries);
    return (double)count;
}
