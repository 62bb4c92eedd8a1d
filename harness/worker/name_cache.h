/* Finds a name by its address, so that a timed call compares no strings. */
#ifndef WORKER_NAME_CACHE_H
#define WORKER_NAME_CACHE_H

#include "support/text.h"

enum { NAME_CACHE_SIZE = 128 };

/* All zeros is an empty cache. */
typedef struct name_cache {
    struct cached_name {
        const char *address;
        ssize_t index;
        bool reused; /* the address has held more than one name */
    } entries[NAME_CACHE_SIZE];
    size_t count;
} name_cache;

/* Like text_list_find. Unless `trust_address`, it reads the text and learns from it. */
ssize_t name_cache_find(name_cache *self, const text_list *names, const char *name,
                        bool trust_address);

#endif
