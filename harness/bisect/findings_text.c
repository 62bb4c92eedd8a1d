/* A bisection's findings as terminal text, Markdown and CSV. */
#include <stdlib.h>

#include "bisect/commits.h"
#include "bisect/findings.h"
#include "report/markup.h"
#include "report/table.h"

enum { MAX_LISTED = 8, MAX_EXPLAINED = 20, TABLE_BYTES = 30000 };

/* Prints a line that is a heading, or a detail of the one before. */
typedef void line_printer(FILE *stream, const char *text, bool is_detail);

static label label_in(const cJSON *row, const char *key) {
    return commit_label(json_text(row, key));
}

static text_table culprit_table(const cJSON *findings) {
    text_table table =
        table_begin("lrrrrcc", "commit,change,95% interval,before,after,case,subject");
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, json_get(findings, "culprits")) {
        bool exact = json_true(row, "exact");
        table_add(&table, "%s%s%s", exact ? "" : label_in(row, "parent").text, exact ? "" : "..",
                  label_in(row, "commit").text);
        table_add(&table, "%s", change_label(json_number(row, "ratio")).text);
        table_add(&table, "%s to %s", change_label(json_number(row, "ci_low")).text,
                  change_label(json_number(row, "ci_high")).text);
        table_add_time(&table, json_number(row, "base_ns"));
        table_add_time(&table, json_number(row, "new_ns"));
        table_add(&table, "%s", json_text(row, "case"));
        text_list_take(&table.cells, text_shortened(exact ? json_text(row, "subject") : ""));
    }
    return table;
}

/* The first few, each cut to `width` bytes. The caller frees it. */
static char *first_few(const char *heading, const cJSON *texts, int width) {
    char *line = text_copy(heading);
    int count = 0;
    const cJSON *each = NULL;
    cJSON_ArrayForEach(each, texts) {
        if (++count <= MAX_LISTED) {
            text_append(&line, count > 1 ? ", " : " ", "%.*s", width, each->valuestring);
        }
    }
    if (count > MAX_LISTED) {
        text_append(&line, " ", "and %d more", count - MAX_LISTED);
    }
    return line;
}

static void print_and_free(FILE *stream, line_printer *print, char *text, bool is_detail) {
    print(stream, text, is_detail);
    free(text);
}

static void explain(FILE *stream, line_printer *print, const cJSON *row) {
    bool exact = json_true(row, "exact");
    print_and_free(stream, print,
                   text_format("%s: %s %s %s", json_text(row, "case"),
                               change_label(json_number(row, "ratio")).text,
                               exact ? "at" : "at or before", label_in(row, "commit").text),
                   false);
    if (!exact) {
        print_and_free(stream, print,
                       first_few("It is one of these, of which only the last could be timed:",
                                 json_get(row, "range"), 10),
                       true);
    }
    if (json_text(row, "merged_by") != NULL) {
        print_and_free(stream, print, text_format("Merged by %s", label_in(row, "merged_by").text),
                       true);
    }
    const cJSON *cause = NULL;
    cJSON_ArrayForEach(cause, json_get(row, "causes")) {
        print(stream, cause->valuestring, true);
    }
    if (cJSON_GetArraySize(json_get(row, "files")) > 0) {
        print_and_free(stream, print, first_few("Files changed:", json_get(row, "files"), 200),
                       true);
    }
}

static void print_explanations(FILE *stream, line_printer *print, const cJSON *findings) {
    int count = 0;
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, json_get(findings, "culprits")) {
        if (++count <= MAX_EXPLAINED) {
            explain(stream, print, row);
        }
    }
    if (count > MAX_EXPLAINED) {
        print(stream, "The JSON and CSV formats explain the other culprits.", false);
    }
}

static text_list remarks_of(const cJSON *findings) {
    text_list lines = {0};
    const cJSON *each = NULL;
    cJSON_ArrayForEach(each, json_get(findings, "unresolved")) {
        text_list_take(
            &lines, text_format("%s changed by %s in all, but no single commit is significantly "
                                "slower than its parent. "
                                "A lower --threshold or more --confirm pairs may find the steps.",
                                json_text(each, "case"),
                                change_label(json_number(each, "total_ratio")).text));
    }
    cJSON_ArrayForEach(each, json_get(findings, "remarks")) {
        text_list_add(&lines, each->valuestring);
    }
    cJSON_ArrayForEach(each, json_get(findings, "skipped")) {
        text_list_take(&lines, text_format("Stepped over %s: %s.", label_in(each, "commit").text,
                                           json_text(each, "reason")));
    }
    const char *gpu = json_text(findings, "gpu");
    text_list_take(&lines, text_format("%s against %s%s%s: %s.", label_in(findings, "bad").text,
                                       label_in(findings, "good").text, gpu != NULL ? " on " : "",
                                       gpu != NULL ? gpu : "", json_text(findings, "ends")));
    return lines;
}

static char *summary_of(const cJSON *findings) {
    text_list commits = {0};
    const cJSON *each = NULL;
    cJSON_ArrayForEach(each, json_get(findings, "culprits")) {
        text_list_add_once(&commits, json_text(each, "commit"));
    }
    double searched = json_number(findings, "commits");
    char *text = json_true(findings, "passed")
                     ? text_copy("No case got slower")
                     : text_format("%zu culprit%s", commits.count, commits.count == 1 ? "" : "s");
    text_append(&text, " ", "in %.0f commit%s", searched, searched == 1 ? "" : "s");
    int unresolved = cJSON_GetArraySize(json_get(findings, "unresolved"));
    if (unresolved > 0) {
        text_append(&text, "; ", "%d slower case%s none", unresolved,
                    unresolved == 1 ? " has" : "s have");
    }
    text_list_free(&commits);
    return text;
}

static void print_plain_line(FILE *stream, const char *text, bool is_detail) {
    print_line(stream, is_detail ? "  " : "\n", text);
}

void findings_print_table(FILE *stream, const cJSON *findings) {
    if (json_get(findings, "culprits")->child != NULL) {
        text_table table = culprit_table(findings);
        table_print(stream, &table);
        print_explanations(stream, print_plain_line, findings);
        fputc('\n', stream);
    }
    text_list lines = remarks_of(findings);
    text_list_take(&lines, summary_of(findings));
    print_lines(stream, "", lines);
}

static void print_list_item(FILE *stream, const char *text, bool is_detail) {
    fputs(is_detail ? "  - " : "- ", stream);
    put_markdown_code(stream, text);
    fputc('\n', stream);
}

void findings_print_markdown(FILE *stream, const cJSON *findings) {
    char *summary = summary_of(findings);
    fprintf(stream, "### warpmark bisect: %s\n\n", summary);
    free(summary);
    if (json_get(findings, "culprits")->child != NULL) {
        text_table table = culprit_table(findings);
        table_print_markdown(stream, &table, TABLE_BYTES);
        print_explanations(stream, print_list_item, findings);
    }
    text_list lines = remarks_of(findings);
    for (size_t i = 0; i < lines.count; i++) {
        print_list_item(stream, lines.items[i], false);
    }
    text_list_free(&lines);
}

void findings_print_csv(FILE *stream, const cJSON *findings) {
    static const char *const COLUMNS[] = {
        "case",        "commit", "ratio", "ci_low", "ci_high",   "base_ns", "new_ns",
        "total_ratio", "parent", "exact", "range",  "merged_by", "subject", "files",
        "causes",      "race",   "cause", "file",   "line",      NULL};
    cJSON *rows = cJSON_Duplicate(json_get(findings, "culprits"), true);
    const cJSON *each = NULL;
    cJSON_ArrayForEach(each, json_get(findings, "unresolved")) {
        cJSON_AddItemToArray(rows, cJSON_Duplicate(each, true));
    }
    rows_print_csv(stream, rows, COLUMNS);
    cJSON_Delete(rows);
}
