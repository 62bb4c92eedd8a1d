/* What could not be counted, and why. A reason is given once, however much it stopped. */
#ifndef DRIVER_COUNTING_NOTE_H
#define DRIVER_COUNTING_NOTE_H

#include "support/text.h"

typedef struct counting_note {
    struct counting_failure {
        char *reason;
        text_list subjects;
    } * items;
    size_t count;
} counting_note;

/* The subject is a pass or a case. */
void counting_note_add(counting_note *self, const char *subject, const char *reason);

/* NULL if nothing was added. The caller frees it. */
char *counting_note_text(const counting_note *self);

void counting_note_free(counting_note *self);

#endif
