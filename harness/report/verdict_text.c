/* A comparison for people: on a terminal, and in Markdown. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/markup.h"
#include "report/sheet.h"
#include "report/verdicts.h"

enum { MOST_EXPLAINED = 20, MOST_REMARKS = 20, TABLE_BYTES = 18000, LONGEST_LINE = 300 };

static void add_match(sheet *table, const comparison *whole, const match *each) {
    interval ratio = each->test.ratio;
    sheet_add(table, "%s", VERDICT_NAMES[each->test.outcome]);
    text_list_take(&table->cells,
                   match_has_times(each) ? text_format("%#.4g", ratio.value) : text_copy(""));
    text_list_take(&table->cells, match_has_times(each)
                                      ? text_format("%#.4g to %#.4g", ratio.low, ratio.high)
                                      : text_copy(""));
    sheet_add_time(table, each->base_ns);
    sheet_add_time(table, each->next_ns);
    sheet_add(table, "%s", whole->side_count > 2 ? each->of->name : "");
    sheet_add(table, "%s", each->id);
    text_list_take(&table->cells, match_note(each));
}

typedef enum choice { ALL_MATCHES, CHANGED_ONES, QUIET_ONES } choice;

static sheet sheet_of(const comparison *self, choice wanted) {
    sheet table = {"lrrrrccl", text_split("verdict,ratio,95% interval,base,new,in,case,note", ",")};
    for (const match *each = self->matches; each < self->matches + self->count; each++) {
        bool changed = match_is_notable(each) || each->test.outcome == VERDICT_MISSING;
        if (wanted == ALL_MATCHES || changed == (wanted == CHANGED_ONES)) {
            add_match(&table, self, each);
        }
    }
    return table;
}

/* The first few notable matches, then NULL. */
static const match *next_explained(const comparison *self, const match *last, size_t *count) {
    const match *each = last != NULL ? last + 1 : self->matches;
    while (each < self->matches + self->count && !match_is_notable(each)) {
        each++;
    }
    return each < self->matches + self->count && ++*count <= MOST_EXPLAINED ? each : NULL;
}

static void print_explanation(FILE *stream, const comparison *whole, const match *each) {
    char *heading = text_format("%s: %s %s", each->id, VERDICT_NAMES[each->test.outcome],
                                change_label(each->test.ratio.value).text);
    print_line(stream, "\n", heading);
    print_lines(stream, "  ", match_causes(each));
    char *command = match_command(whole, each);
    print_line(stream, "  To reproduce: ", command);
    free(command);
    free(heading);
}

static const char MORE_CAUSES[] =
    "\nThe JSON and CSV formats give the causes of the other changes.\n\n";

void verdicts_print_table(FILE *stream, const comparison *self) {
    sheet table = sheet_of(self, ALL_MATCHES);
    sheet_print(stream, &table);
    size_t explained = 0;
    for (const match *each = NULL; (each = next_explained(self, each, &explained)) != NULL;) {
        print_explanation(stream, self, each);
    }
    fputs(explained > MOST_EXPLAINED ? MORE_CAUSES : "\n", stream);
    text_list remarks = verdicts_remarks(self);
    text_list_take(&remarks, verdicts_summary(self));
    print_lines(stream, "", remarks);
}

static void put_item(FILE *stream, const char *marker, const char *text, bool is_code) {
    char *cut = text_format("%.*s%s", LONGEST_LINE, text, strlen(text) > LONGEST_LINE ? "..." : "");
    fputs(marker, stream);
    (is_code ? put_markdown_code : put_markdown)(stream, cut);
    fputc('\n', stream);
    free(cut);
}

static void put_explanation(FILE *stream, const comparison *whole, const match *each) {
    text_list causes = match_causes(each);
    char *joined = text_list_join(&causes, "; ");
    char *command = match_command(whole, each);
    put_item(stream, "- ", each->id, true);
    if (causes.count > 0) {
        put_item(stream, "  - ", joined, false);
    }
    if (strlen(command) <= LONGEST_LINE) {
        put_item(stream, "  - To reproduce: ", command, true);
    }
    free(command);
    free(joined);
    text_list_free(&causes);
}

static void put_table(FILE *stream, sheet table, const char *before, const char *after) {
    if (table.cells.count > strlen(table.layout)) {
        fputs(before, stream);
        sheet_print_markdown(stream, &table, TABLE_BYTES);
        fputs(after, stream);
    }
    text_list_free(&table.cells);
}

void verdicts_print_markdown(FILE *stream, const comparison *self) {
    char *summary = verdicts_summary(self);
    fprintf(stream, "### warpmark: %s\n\n", summary);
    free(summary);
    put_table(stream, sheet_of(self, CHANGED_ONES), "", "");
    size_t explained = 0;
    for (const match *each = NULL; (each = next_explained(self, each, &explained)) != NULL;) {
        put_explanation(stream, self, each);
    }
    fputs(explained > MOST_EXPLAINED ? MORE_CAUSES : explained > 0 ? "\n" : "", stream);
    put_table(stream, sheet_of(self, QUIET_ONES),
              "<details><summary>Cases with no clear change</summary>\n\n", "</details>\n\n");
    text_list remarks = verdicts_remarks(self);
    for (size_t i = 0; i < remarks.count && i < MOST_REMARKS; i++) {
        put_item(stream, "- ", remarks.items[i], false);
    }
    if (remarks.count > MOST_REMARKS) {
        fprintf(stream, "- %zu more remarks are left out.\n", remarks.count - MOST_REMARKS);
    }
    text_list_free(&remarks);
}
