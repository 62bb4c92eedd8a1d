#include "results/csv_file.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/file.h"
#include "support/memory.h"
#include "support/number.h"

enum { MOST_TITLE_LINES = 20 };

/* Apostrophes count, so that text which already has one in front comes back with it. */
static bool looks_like_formula(const char *text) {
    const char *start = text + strspn(text, "'");
    double number = 0;
    return *start != '\0' && strchr("=+-@\t\r", *start) != NULL && !number_parse(start, &number);
}

void csv_put(FILE *stream, bool first, const char *text) {
    char *cell = text_format("%s%s", looks_like_formula(text) ? "'" : "", text);
    fputs(first ? "" : ",", stream);
    if (strpbrk(cell, ",;\t\"\r\n") != NULL) {
        csv_fwrite(stream, cell, strlen(cell));
    } else {
        fputs(cell, stream);
    }
    free(cell);
}

const char *csv_cell(const csv_row *row, const char *heading) {
    ssize_t column = text_list_find(row->header, heading);
    return column >= 0 ? row->cells->items[column] : "";
}

char *csv_number_cell(const csv_row *row, const char *heading) {
    char *text = text_copy(csv_cell(row, heading));
    char *comma = strchr(text, ',');
    if (comma != NULL && row->delimiter != ',') {
        *comma = '.';
    }
    return text;
}

typedef struct reader {
    struct csv_parser parser;
    const char *const *required;
    csv_visitor *visit; /* NULL while looking for the header */
    void *context;
    problem *error;
    text_list header;
    text_list cells;
    size_t line;
    bool failed;
} reader;

static void take_cell(void *data, size_t length, void *context) {
    char *raw = must_have(strndup(length > 0 ? data : "", length));
    const char *text = text_trim(raw);
    text_list_add(&((reader *)context)->cells, text + (*text == '\'' && looks_like_formula(text)));
    free(raw);
}

static size_t filled_length(const text_list *cells) {
    size_t length = cells->count;
    while (length > 0 && *cells->items[length - 1] == '\0') {
        length--;
    }
    return length;
}

static void consider_header(reader *self) {
    for (size_t i = 0; i < self->cells.count; i++) {
        for (char *at = self->cells.items[i]; *at != '\0'; at++) {
            *at = (char)tolower((unsigned char)*at);
        }
    }
    for (const char *const *name = self->required; *name != NULL; name++) {
        if (text_list_find(&self->cells, *name) < 0) {
            return;
        }
    }
    self->header = self->cells;
    self->cells = (text_list){0};
}

static bool visit_row(reader *self) {
    size_t least = filled_length(&self->header);
    if (self->cells.count < least || filled_length(&self->cells) > self->header.count) {
        return BAD_INPUT(self->error, "the row has %zu cells, but the header has %zu",
                         self->cells.count, least);
    }
    while (self->cells.count < self->header.count) {
        text_list_add(&self->cells, "");
    }
    csv_row row = {&self->header, &self->cells, (char)csv_get_delim(&self->parser)};
    return self->visit(&row, self->context, self->error);
}

static void take_row(int terminator, void *context) {
    (void)terminator;
    reader *self = context;
    if (self->header.count == 0) {
        consider_header(self);
    } else if (self->visit != NULL && !self->failed && filled_length(&self->cells) > 0) {
        self->failed = !visit_row(self);
    }
    text_list_free(&self->cells);
}

static int is_blank(unsigned char byte) {
    return byte == ' ';
}

static void reader_begin(reader *self, char delimiter) {
    csv_init(&self->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&self->parser, (unsigned char)delimiter);
    csv_set_space_func(&self->parser, is_blank);
}

static void reader_end(reader *self) {
    csv_free(&self->parser);
    text_list_free(&self->header);
    text_list_free(&self->cells);
}

static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\r\n");
    return length + (text_starts_with(text + length, "\r\n") ? 2 : text[length] != '\0');
}

static bool is_header(const char *line, char delimiter, const char *const *required) {
    reader probe = {.required = required};
    reader_begin(&probe, delimiter);
    csv_parse(&probe.parser, line, line_length(line), take_cell, take_row, &probe);
    csv_fini(&probe.parser, take_cell, take_row, &probe);
    bool found = probe.header.count > 0;
    reader_end(&probe);
    return found;
}

/* Moves *text to the header's line, and returns its delimiter, or 0 if there is none. */
static char find_header(reader *self, const char **text) {
    for (; **text != '\0' && self->line < MOST_TITLE_LINES; *text += line_length(*text)) {
        for (const char *delimiter = ",;\t"; *delimiter != '\0'; delimiter++) {
            if (is_header(*text, *delimiter, self->required)) {
                return *delimiter;
            }
        }
        self->line++;
    }
    return '\0';
}

static bool read_rows(reader *self, const char *text) {
    while (*text != '\0' && !self->failed) {
        size_t length = line_length(text);
        self->line++;
        if (csv_parse(&self->parser, text, length, take_cell, take_row, self) != length) {
            return BAD_INPUT(self->error, "a quotation mark is out of place");
        }
        text += length;
    }
    if (!self->failed && csv_fini(&self->parser, take_cell, take_row, self) != 0) {
        return BAD_INPUT(self->error, "the file ends inside quotes; it may be cut off");
    }
    return !self->failed;
}

static bool report_no_header(const char *path, const char *const *required, problem *error) {
    char *names = NULL;
    for (; *required != NULL; required++) {
        text_append(&names, ", ", "%s", *required);
    }
    problem_set(error, EXIT_BAD_INPUT, "%s has no header row with the columns %s", path, names);
    free(names);
    return false;
}

bool csv_read(const char *path, const char *const *required, csv_visitor *visit, void *context,
              problem *error) {
    char *text = NULL;
    if (!file_read(path, &text, error)) {
        return false;
    }
    reader self = {.required = required, .visit = visit, .context = context, .error = error};
    const char *start = text;
    char delimiter = find_header(&self, &start);
    reader_begin(&self, delimiter);
    bool ok = delimiter == '\0'
                  ? report_no_header(path, required, error)
                  : read_rows(&self, start) || WITHIN(error, "%s, line %zu", path, self.line);
    reader_end(&self);
    free(text);
    return ok;
}
