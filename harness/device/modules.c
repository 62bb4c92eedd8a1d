#include "device/modules.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "cubin/barriers.h"
#include "cubin/hashes.h"
#include "support/memory.h"
#include "support/name_index.h"
#include "support/number.h"

typedef struct loaded_module {
    void *cubin; /* a copy */
    size_t bytes;
    uint32_t id;
    bool is_open; /* the rest is read when it is first needed */
    elf_file file;
    bool has_lines;
    line_table lines;
} loaded_module;

typedef struct definition {
    uint64_t hash;
    size_t module; /* an index */
} definition;

static struct {
    pthread_mutex_t lock;
    name_index symbols;
    struct definitions {
        definition *items;
        size_t count;
    } * definitions; /* of each symbol */
    size_t symbol_count;
    loaded_module *modules;
    size_t module_count;
} loaded = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void add_function(const char *symbol, uint64_t hash, void *unused) {
    (void)unused;
    size_t index = name_index_add(&loaded.symbols, symbol);
    if (index == loaded.symbol_count) {
        *APPEND(loaded.definitions, loaded.symbol_count) = (struct definitions){0};
    }
    struct definitions *known = &loaded.definitions[index];
    *APPEND(known->items, known->count) = (definition){hash, loaded.module_count};
}

void modules_add(const void *cubin, size_t bytes, uint32_t id) {
    pthread_mutex_lock(&loaded.lock);
    cubin_hash_functions(cubin, bytes, add_function, NULL);
    *APPEND(loaded.modules, loaded.module_count) =
        (loaded_module){memcpy(allocate(bytes, 1), cubin, bytes), bytes, id};
    pthread_mutex_unlock(&loaded.lock);
}

static const definition *find_definition(const char *symbol, uint32_t module) {
    ssize_t index = name_index_find(&loaded.symbols, symbol);
    if (index < 0) {
        return NULL;
    }
    const struct definitions *known = &loaded.definitions[index];
    bool agree = true;
    for (const definition *each = known->items; each < known->items + known->count; each++) {
        if (module != ANY_MODULE && loaded.modules[each->module].id == module) {
            return each;
        }
        agree &= each->hash == known->items->hash;
    }
    return agree ? known->items : NULL;
}

char *code_hash_of(const char *symbol, uint32_t module) {
    pthread_mutex_lock(&loaded.lock);
    const definition *found = find_definition(symbol, module);
    char *text = found != NULL ? text_copy(hash_label(found->hash).text) : NULL;
    pthread_mutex_unlock(&loaded.lock);
    return text;
}

static loaded_module *open_module(const char *symbol, uint32_t module) {
    const definition *found = find_definition(symbol, module);
    loaded_module *owner = found != NULL ? &loaded.modules[found->module] : NULL;
    if (owner != NULL && !owner->is_open) {
        owner->is_open = true;
        owner->file = elf_open(owner->cubin, owner->bytes);
    }
    return owner;
}

double barriers_of(const char *symbol, uint32_t module) {
    pthread_mutex_lock(&loaded.lock);
    const loaded_module *owner = open_module(symbol, module);
    double count = owner != NULL ? cubin_barriers(&owner->file, symbol) : NAN;
    pthread_mutex_unlock(&loaded.lock);
    return count;
}

machine_code machine_code_of(const char *symbol, uint32_t module) {
    pthread_mutex_lock(&loaded.lock);
    loaded_module *owner = open_module(symbol, module);
    if (owner != NULL && !owner->has_lines) {
        owner->has_lines = true;
        owner->lines = line_table_read(&owner->file);
    }
    machine_code code = {0};
    if (owner != NULL) {
        code = machine_code_read(&owner->file, &owner->lines, symbol);
    }
    pthread_mutex_unlock(&loaded.lock);
    return code;
}
