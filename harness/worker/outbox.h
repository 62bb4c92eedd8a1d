/* A worker's line to the driver. It is not standard output, so a variant may print freely. */
#ifndef WORKER_OUTBOX_H
#define WORKER_OUTBOX_H

#include "worker/protocol.h"

bool outbox_open(int descriptor);

/* A message to fill and give to outbox_send, which frees it. */
cJSON *outbox_message(event_kind kind);
void outbox_send(cJSON *message);

#endif
