#include "worker/name_cache.h"

ssize_t name_cache_find(name_cache *self, const text_list *names, const char *name,
                        bool trust_address) {
    struct cached_name *entry = self->entries;
    struct cached_name *end = self->entries + self->count;
    while (entry < end && entry->address != name) {
        entry++;
    }
    if (entry < end && trust_address && !entry->reused) {
        return entry->index;
    }
    ssize_t index = text_list_find(names, name);
    if (entry < end) {
        entry->reused |= entry->index != index;
    } else if (index >= 0 && self->count < NAME_CACHE_SIZE) {
        self->entries[self->count++] = (struct cached_name){name, index, false};
    }
    return index;
}
