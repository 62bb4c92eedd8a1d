#include "worker/outbox.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/memory.h"

static FILE *outbox;

bool outbox_open(int descriptor) {
    outbox = fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 ? fdopen(descriptor, "w") : NULL;
    return outbox != NULL;
}

cJSON *outbox_message(event_kind kind) {
    cJSON *message = must_have(cJSON_CreateObject());
    json_set_number(message, "event", kind);
    return message;
}

void outbox_send(cJSON *message) {
    char *line = must_have(cJSON_PrintUnformatted(message));
    if (fprintf(outbox, "%s\n", line) < 0 || fflush(outbox) != 0) {
        _exit(EXIT_LACKING);
    }
    free(line);
    cJSON_Delete(message);
}
