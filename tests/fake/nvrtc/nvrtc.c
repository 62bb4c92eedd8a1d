/* A fake NVRTC. Its "machine code" is its options, each followed by a space. A source is lines of
 * "error OPTION", "crash OPTION" or "hang OPTION", which say what a compilation with that option
 * does. Each compilation adds a line to the file `compilations`. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { SUCCESS = 0, ERROR_COMPILATION = 6, TEXT_BYTES = 4096 };

typedef struct program {
    char source[TEXT_BYTES];
    char code[TEXT_BYTES];
} program;

static const char LOG[] = "kernel.cu(1): warning #177-D: unused\nkernel.cu(2): error: as asked\n";

const char *nvrtcGetErrorString(int result) {
    return result == SUCCESS ? "NVRTC_SUCCESS" : "NVRTC_ERROR_COMPILATION";
}

int nvrtcVersion(int *major, int *minor) {
    *major = 13;
    *minor = 0;
    return SUCCESS;
}

int nvrtcCreateProgram(program **created, const char *source, ...) {
    *created = calloc(1, sizeof **created);
    snprintf((*created)->source, TEXT_BYTES, "%s", source);
    return SUCCESS;
}

static bool asks_for(const program *self, const char *action, const char *option) {
    char line[TEXT_BYTES];
    snprintf(line, sizeof line, "%s %s\n", action, option);
    return strstr(self->source, line) != NULL;
}

int nvrtcCompileProgram(program *self, int count, const char *const *options) {
    bool fails = false;
    for (int i = 0; i < count; i++) {
        size_t length = strlen(self->code);
        snprintf(self->code + length, TEXT_BYTES - length, "%s ", options[i]);
        fails |= asks_for(self, "error", options[i]);
        if (asks_for(self, "crash", options[i])) {
            abort();
        }
        while (asks_for(self, "hang", options[i])) {
            pause();
        }
    }
    FILE *counter = fopen("compilations", "a");
    if (counter != NULL) {
        fprintf(counter, "%s\n", self->code);
        fclose(counter);
    }
    return fails ? ERROR_COMPILATION : SUCCESS;
}

int nvrtcGetProgramLogSize(const program *self, size_t *bytes) {
    (void)self;
    *bytes = sizeof LOG;
    return SUCCESS;
}

int nvrtcGetProgramLog(const program *self, char *log) {
    (void)self;
    memcpy(log, LOG, sizeof LOG);
    return SUCCESS;
}

int nvrtcGetCUBINSize(const program *self, size_t *bytes) {
    *bytes = strlen(self->code) + 1;
    return SUCCESS;
}

int nvrtcGetCUBIN(const program *self, char *cubin) {
    memcpy(cubin, self->code, strlen(self->code) + 1);
    return SUCCESS;
}

int nvrtcDestroyProgram(program **self) {
    free(*self);
    *self = NULL;
    return SUCCESS;
}
