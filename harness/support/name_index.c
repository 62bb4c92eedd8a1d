#include "support/name_index.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

typedef struct indexed {
    const char *name;
    size_t position;
} indexed;

static int by_name(const void *a, const void *b) {
    return strcmp(((const indexed *)a)->name, ((const indexed *)b)->name);
}

ssize_t name_index_find(const name_index *self, const char *name) {
    indexed **found = tfind(&(indexed){name, 0}, &self->tree, by_name);
    return found != NULL ? (ssize_t)(*found)->position : -1;
}

size_t name_index_add(name_index *self, const char *name) {
    ssize_t found = name_index_find(self, name);
    if (found >= 0) {
        return (size_t)found;
    }
    size_t position = self->names.count;
    text_list_add(&self->names, name);
    indexed *added = allocate(1, sizeof *added);
    *added = (indexed){self->names.items[position], position};
    must_have(tsearch(added, &self->tree, by_name));
    return position;
}

void name_index_free(name_index *self) {
    tdestroy(self->tree, free);
    text_list_free(&self->names);
    self->tree = NULL;
}
