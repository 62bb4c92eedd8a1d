/* Numbers distinct texts in the order in which they come, and finds them again quickly. */
#ifndef SUPPORT_NAME_INDEX_H
#define SUPPORT_NAME_INDEX_H

#include "support/text.h"

/* All zeros is an empty index. */
typedef struct name_index {
    text_list names;
    void *tree;
} name_index;

/* The name's position, or -1. */
ssize_t name_index_find(const name_index *self, const char *name);

/* The name's position, which for a new one is the count before the call. */
size_t name_index_add(name_index *self, const char *name);

void name_index_free(name_index *self);

#endif
