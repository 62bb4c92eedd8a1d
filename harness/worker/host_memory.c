#include "worker/host_memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "support/text.h"

enum { MOST_SPARES = 6, SMALLEST_SPARE = 1 << 20, LARGEST_SPARE = 300 << 20 };

static struct spare {
    void *memory;
    size_t bytes;
} spares[MOST_SPARES];
static size_t spare_count;

static struct spare *smallest_that_holds(size_t bytes) {
    struct spare *best = NULL;
    for (struct spare *each = spares; each < spares + spare_count; each++) {
        if (each->bytes >= bytes && (best == NULL || each->bytes < best->bytes)) {
            best = each;
        }
    }
    return best;
}

static struct spare remove_spare(struct spare *which) {
    struct spare removed = *which;
    *which = spares[--spare_count];
    return removed;
}

static void drop_smallest_spare(void) {
    struct spare dropped = remove_spare(smallest_that_holds(0));
    munmap(dropped.memory, dropped.bytes);
}

void *host_memory_take(size_t *bytes) {
    struct spare *fitting = *bytes >= SMALLEST_SPARE ? smallest_that_holds(*bytes) : NULL;
    if (fitting != NULL) {
        *bytes = fitting->bytes;
        return remove_spare(fitting).memory;
    }
    /* No spare is of use at this size, so they make way. */
    while (*bytes >= SMALLEST_SPARE && spare_count > 0) {
        drop_smallest_spare();
    }
    void *memory = mmap(NULL, *bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    madvise(memory, *bytes, MADV_HUGEPAGE);
    return memory;
}

void host_memory_give_back(void *memory, size_t bytes) {
    if (bytes < SMALLEST_SPARE || bytes > LARGEST_SPARE) {
        munmap(memory, bytes);
        return;
    }
    if (spare_count == MOST_SPARES) {
        drop_smallest_spare();
    }
    spares[spare_count++] = (struct spare){memory, bytes};
}

double host_memory_room(void) {
    static const char KEY[] = "MemAvailable:";
    FILE *stream = fopen("/proc/meminfo", "re");
    if (stream == NULL) {
        return INFINITY;
    }
    double bytes = INFINITY;
    for (char line[128]; fgets(line, sizeof line, stream) != NULL;) {
        bytes = text_starts_with(line, KEY) ? 1024 * strtod(line + strlen(KEY), NULL) : bytes;
    }
    fclose(stream);
    for (size_t i = 0; i < spare_count; i++) {
        bytes += (double)spares[i].bytes;
    }
    return bytes;
}
