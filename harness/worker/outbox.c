#include "worker/outbox.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/memory.h"

static FILE *outbox;
static outbox_reader *local_reader;
static void *local_context;

bool outbox_open(int descriptor) {
    outbox = fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 ? fdopen(descriptor, "w") : NULL;
    return outbox != NULL;
}

void outbox_divert(outbox_reader *reader, void *context) {
    local_reader = reader;
    local_context = context;
}

cJSON *outbox_message(event_kind kind) {
    cJSON *message = must_have(cJSON_CreateObject());
    json_set_number(message, "event", kind);
    return message;
}

static void write_line(const cJSON *message) {
    char *line = must_have(cJSON_PrintUnformatted(message));
    if (fprintf(outbox, "%s\n", line) < 0 || fflush(outbox) != 0) {
        _exit(EXIT_LACKING);
    }
    free(line);
}

void outbox_send(cJSON *message) {
    if (local_reader != NULL) {
        local_reader(local_context, message);
    } else {
        write_line(message);
    }
    cJSON_Delete(message);
}
