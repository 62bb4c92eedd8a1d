/* What the libFuzzer targets share. They run in a scratch folder. */
#ifndef TESTS_FUZZING_H
#define TESTS_FUZZING_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void save_bytes(const char *path, const uint8_t *data, size_t size) {
    FILE *stream = must_have(fopen(path, "w"));
    fwrite(data, 1, size, stream);
    fclose(stream);
}

static inline FILE *nowhere(void) {
    static FILE *stream;
    stream = stream != NULL ? stream : must_have(fopen("/dev/null", "w"));
    return stream;
}

#endif
