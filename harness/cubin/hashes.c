#include "cubin/hashes.h"

#include <stdlib.h>
#include <string.h>

#include "cubin/elf_file.h"
#include "support/hash.h"
#include "support/memory.h"
#include "support/text.h"

/* One for each section. */
typedef struct function {
    uint64_t hash; /* of it alone */
    size_t *callees;
    size_t callee_count;
    size_t reached_from; /* one more than the last function whose hash took this one in */
} function;

static uint64_t hash_section(const elf_file *file, size_t index) {
    size_t bytes = 0;
    void *copy = elf_copy_section(file, index, &bytes);
    uint64_t hash = hash_at(checksum_of(copy, bytes), bytes);
    free(copy);
    return hash;
}

/* With separate compilation, a call is a relocation. */
static void add_callees(const elf_file *file, size_t index, function *caller) {
    size_t count = 0;
    Elf64_Rela *entries = elf_relocations(file, index, &count);
    for (size_t i = 0; i < count; i++) {
        size_t section = file->symbols[ELF64_R_SYM(entries[i].r_info)].st_shndx;
        if (elf_is_function(file, section)) {
            *APPEND(caller->callees, caller->callee_count) = section;
        }
    }
    free(entries);
}

/* Constant bank 0 only reserves room for the arguments. */
static void describe_functions(const elf_file *file, function *functions) {
    for (size_t i = 0; i < file->count; i++) {
        const elf_section *each = &file->sections[i];
        size_t owner = elf_is_function(file, i) ? i : each->header.sh_info;
        if (!elf_is_function(file, owner)) {
            continue;
        }
        add_callees(file, i, &functions[owner]);
        if (owner == i || (text_starts_with(each->name, ".nv.constant") &&
                           !text_starts_with(each->name, ".nv.constant0"))) {
            functions[owner].hash += hash_section(file, i);
        }
    }
}

/* `pending` has room for every section. */
static uint64_t hash_with_callees(function *functions, size_t first, size_t *pending) {
    uint64_t hash = 0;
    pending[0] = first;
    functions[first].reached_from = first + 1;
    for (size_t count = 1; count > 0;) {
        const function *each = &functions[pending[--count]];
        hash = hash_at(hash, each->hash);
        for (size_t i = 0; i < each->callee_count; i++) {
            function *callee = &functions[each->callees[i]];
            if (callee->reached_from != first + 1) {
                callee->reached_from = first + 1;
                pending[count++] = each->callees[i];
            }
        }
    }
    return hash;
}

void cubin_hash_functions(const void *data, size_t bytes, function_visitor *visit, void *context) {
    elf_file file = elf_open(data, bytes);
    function *functions = allocate(file.count, sizeof *functions);
    describe_functions(&file, functions);
    size_t *pending = allocate(file.count, sizeof *pending);
    for (size_t i = 0; i < file.count; i++) {
        if (elf_is_function(&file, i)) {
            visit(file.sections[i].name + strlen(CODE_PREFIX),
                  hash_with_callees(functions, i, pending), context);
        }
    }
    free(pending);
    for (size_t i = 0; i < file.count; i++) {
        free(functions[i].callees);
    }
    free(functions);
    elf_close(&file);
}
