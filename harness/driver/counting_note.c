#include "driver/counting_note.h"

#include <stdlib.h>

#include "support/memory.h"

enum { MAX_NAMED_SUBJECTS = 3 };

void counting_note_add(counting_note *self, const char *subject, const char *reason) {
    size_t index = 0;
    while (index < self->count && !text_equal(self->items[index].reason, reason)) {
        index++;
    }
    if (index == self->count) {
        *APPEND(self->items, self->count) = (struct counting_failure){text_copy(reason)};
    }
    text_list_add_once(&self->items[index].subjects, subject);
}

char *counting_note_text(const counting_note *self) {
    char *text = NULL;
    for (size_t i = 0; i < self->count; i++) {
        const text_list *subjects = &self->items[i].subjects;
        for (size_t named = 0; named < subjects->count && named < MAX_NAMED_SUBJECTS; named++) {
            text_append(&text, named == 0 ? "; " : ", ", "%s", subjects->items[named]);
        }
        if (subjects->count > MAX_NAMED_SUBJECTS) {
            text_append(&text, " and ", "%zu more", subjects->count - MAX_NAMED_SUBJECTS);
        }
        text_append(&text, ": ", "%s", self->items[i].reason);
    }
    return text;
}

void counting_note_free(counting_note *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->items[i].reason);
        text_list_free(&self->items[i].subjects);
    }
    free(self->items);
}
