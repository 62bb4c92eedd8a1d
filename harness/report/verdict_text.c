/* A comparison in human-readable formats: terminal text and Markdown. */
#include <stdlib.h>
#include <string.h>

#include "compare/grid.h"
#include "report/markup.h"
#include "report/verdict_tables.h"
#include "report/verdicts.h"
#include "support/memory.h"

enum {
    MAX_IN_FULL = 20,
    EXPLANATION_BYTES = 20000,
    MAX_REMARKS = 20,
    MAX_COMPILED = 20,
    TABLE_BYTES = 18000,
    MAX_LINE_LENGTH = 300
};

static void print_explanation(FILE *stream, const comparison *whole, const match *each) {
    char *heading = match_heading(whole, each);
    print_line(stream, "\n", heading);
    print_lines(stream, "  ", match_causes(each));
    char *command = match_command(whole, each);
    print_line(stream, "  To reproduce: ", command);
    free(command);
    free(heading);
}

static void print_text_table(FILE *stream, text_table table, const char *before,
                             const char *after) {
    if (table_rows(&table) == 0) {
        table_free(&table);
        return;
    }
    fputs(before, stream);
    table_print(stream, &table);
    fputs(after, stream);
}

static void print_compiled_summary(FILE *stream, const comparison *self) {
    char *summary = compiled_summary(self->compiled, MAX_COMPILED);
    fprintf(stream, "%s\n\n", summary);
    free(summary);
}

void verdicts_print_table(FILE *stream, const comparison *self) {
    if (self->compiled != NULL) {
        print_compiled_summary(stream, self);
        print_text_table(stream, compiled_table(self->compiled, MAX_COMPILED), "",
                         self->count > 0 ? "\n" : "");
    }
    if (comparison_has_grid(self)) {
        print_text_table(stream, grid_table(self), "", "");
        print_text_table(stream, match_table(self, CHANGED_ONES), "\n", "");
    } else {
        print_text_table(stream, match_table(self, ALL_MATCHES), "", "");
    }
    for (const match *each = self->matches; each < self->matches + self->count; each++) {
        if (match_is_notable(each)) {
            print_explanation(stream, self, each);
        }
    }
    fputc('\n', stream);
    text_list remarks = verdicts_remarks(self);
    text_list_take(&remarks, verdicts_summary(self));
    print_lines(stream, "", remarks);
}

static void put_item(FILE *stream, const char *marker, const char *text, bool is_code) {
    char *cut =
        text_format("%.*s%s", MAX_LINE_LENGTH, text, strlen(text) > MAX_LINE_LENGTH ? "..." : "");
    fputs(marker, stream);
    (is_code ? put_markdown_code : put_markdown)(stream, cut);
    fputc('\n', stream);
    free(cut);
}

/* In brief, it has only the first cause. */
static void put_explanation(FILE *stream, const comparison *whole, const match *each,
                            bool in_full) {
    text_list causes = match_causes(each);
    char *command = match_command(whole, each);
    char *name = match_name(whole, each);
    put_item(stream, "- ", name, true);
    for (size_t i = 0; i < causes.count && (in_full || i == 0); i++) {
        put_item(stream, "  - ", causes.items[i], false);
    }
    if (in_full && strlen(command) <= MAX_LINE_LENGTH) {
        put_item(stream, "  - To reproduce: ", command, true);
    }
    free(name);
    free(command);
    text_list_free(&causes);
}

/* A comment has a limited length, so only the first changes are given in full. */
static void put_explanations(FILE *stream, const comparison *self) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *buffer = must_have(open_memstream(&text, &bytes));
    size_t count = 0;
    size_t left_out = 0;
    for (const match *each = self->matches; each < self->matches + self->count; each++) {
        if (match_is_notable(each) && ftell(buffer) < EXPLANATION_BYTES) {
            put_explanation(buffer, self, each,
                            ++count <= MAX_IN_FULL && ftell(buffer) < EXPLANATION_BYTES / 2);
        } else {
            left_out += match_is_notable(each);
        }
    }
    fclose(buffer);
    fprintf(stream, "%s%s", text, count > 0 ? "\n" : "");
    if (left_out > 0) {
        fprintf(stream, "The other formats give the causes of %zu more changes.\n\n", left_out);
    }
    free(text);
}

static void put_table(FILE *stream, text_table table, const char *before, const char *after) {
    if (table_rows(&table) == 0) {
        table_free(&table);
        return;
    }
    fputs(before, stream);
    table_print_markdown(stream, &table, TABLE_BYTES);
    fputs(after, stream);
}

void verdicts_print_markdown(FILE *stream, const comparison *self) {
    char *summary = verdicts_summary(self);
    fprintf(stream, "### warpmark: %s\n\n", summary);
    free(summary);
    if (self->side_count > 1) {
        char *subjects = verdicts_subjects(self);
        put_markdown(stream, subjects);
        fputs("\n\n", stream);
        free(subjects);
    }
    put_table(stream, match_table(self, CHANGED_ONES), "", "");
    put_explanations(stream, self);
    if (comparison_has_grid(self)) {
        put_table(stream, grid_table(self), "<details><summary>Case by build</summary>\n\n",
                  "</details>\n\n");
    } else {
        put_table(stream, match_table(self, QUIET_ONES),
                  "<details><summary>Cases with no clear change</summary>\n\n", "</details>\n\n");
    }
    if (self->compiled != NULL) {
        print_compiled_summary(stream, self);
        put_table(stream, compiled_table(self->compiled, MAX_COMPILED), "", "");
    }
    text_list remarks = verdicts_remarks(self);
    for (size_t i = 0; i < remarks.count && i < MAX_REMARKS; i++) {
        put_item(stream, "- ", remarks.items[i], false);
    }
    if (remarks.count > MAX_REMARKS) {
        fprintf(stream, "- %zu more remarks are left out.\n", remarks.count - MAX_REMARKS);
    }
    text_list_free(&remarks);
}
