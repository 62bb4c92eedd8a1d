#include "device/modules.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "cubin/barriers.h"
#include "cubin/hashes.h"
#include "support/memory.h"
#include "support/name_index.h"
#include "support/number.h"

typedef struct module {
    void *cubin; /* a copy */
    size_t bytes;
    uint32_t checksum;
    bool is_open; /* the rest is read when it is first needed */
    elf_file file;
    bool has_lines;
    line_table lines;
} module;

static struct {
    pthread_mutex_t lock;
    name_index symbols;
    struct loaded_code {
        uint64_t hash;
        bool ambiguous;
        size_t module;
    } * codes;
    size_t count;
    module *modules;
    size_t module_count;
} loaded = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void add_function(const char *symbol, uint64_t hash, void *unused) {
    (void)unused;
    size_t index = name_index_add(&loaded.symbols, symbol);
    if (index == loaded.count) {
        *APPEND(loaded.codes, loaded.count) =
            (struct loaded_code){hash, false, loaded.module_count};
    }
    loaded.codes[index].ambiguous |= loaded.codes[index].hash != hash;
}

void modules_add(const void *cubin, size_t bytes, uint32_t checksum) {
    pthread_mutex_lock(&loaded.lock);
    cubin_hash_functions(cubin, bytes, add_function, NULL);
    *APPEND(loaded.modules, loaded.module_count) =
        (module){memcpy(allocate(bytes, 1), cubin, bytes), bytes, checksum};
    pthread_mutex_unlock(&loaded.lock);
}

static const struct loaded_code *find_code(const char *symbol) {
    ssize_t index = name_index_find(&loaded.symbols, symbol);
    return index >= 0 && !loaded.codes[index].ambiguous ? &loaded.codes[index] : NULL;
}

char *code_hash_of(const char *symbol) {
    pthread_mutex_lock(&loaded.lock);
    const struct loaded_code *code = find_code(symbol);
    char *text = code != NULL ? text_copy(hash_label(code->hash).text) : NULL;
    pthread_mutex_unlock(&loaded.lock);
    return text;
}

static module *find_module(const char *symbol, uint32_t checksum) {
    for (size_t i = 0; checksum != ANY_MODULE && i < loaded.module_count; i++) {
        if (loaded.modules[i].checksum == checksum) {
            return &loaded.modules[i];
        }
    }
    const struct loaded_code *code = find_code(symbol);
    return code != NULL ? &loaded.modules[code->module] : NULL;
}

static module *open_module(const char *symbol, uint32_t checksum) {
    module *owner = find_module(symbol, checksum);
    if (owner != NULL && !owner->is_open) {
        owner->is_open = true;
        owner->file = elf_open(owner->cubin, owner->bytes);
    }
    return owner;
}

double barriers_of(const char *symbol) {
    pthread_mutex_lock(&loaded.lock);
    const module *owner = open_module(symbol, ANY_MODULE);
    double count = owner != NULL ? cubin_barriers(&owner->file, symbol) : NAN;
    pthread_mutex_unlock(&loaded.lock);
    return count;
}

machine_code machine_code_of(const char *symbol, uint32_t checksum) {
    pthread_mutex_lock(&loaded.lock);
    module *owner = open_module(symbol, checksum);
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
