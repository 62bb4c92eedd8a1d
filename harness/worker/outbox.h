/* A worker's line to the driver. It is not standard output, so a variant may print freely. */
#ifndef WORKER_OUTBOX_H
#define WORKER_OUTBOX_H

#include "worker/protocol.h"

bool outbox_open(int descriptor);

/* In place of that, for a driver in the same process. */
typedef void outbox_reader(void *context, const cJSON *message);
void outbox_divert(outbox_reader *reader, void *context);

/* A message to fill and give to outbox_send, which frees it. */
cJSON *outbox_message(event_kind kind);
void outbox_send(cJSON *message);

#endif
