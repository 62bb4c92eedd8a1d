/* A comparison in machine-readable formats: JSON, CSV and JUnit XML. */
#include <math.h>
#include <stdlib.h>

#include "compare/causes.h"
#include "compare/code_change.h"
#include "compare/differences.h"
#include "report/markup.h"
#include "report/table.h"
#include "report/verdicts.h"
#include "support/memory.h"

static const char *const COLUMNS[] = {"case",
                                      "verdict",
                                      "ratio",
                                      "ci_low",
                                      "ci_high",
                                      "base_ns",
                                      "new_ns",
                                      "threshold_percent",
                                      "detectable_percent",
                                      "fails",
                                      "accepted",
                                      "confirmed",
                                      "run",
                                      "base_case",
                                      "note",
                                      "causes",
                                      "command",
                                      "code",
                                      "cause",
                                      "file",
                                      "line",
                                      NULL};

static const char *const CODE_NAMES[] = {
    [CODE_SAME] = "same", [LAUNCH_CHANGED] = "launch_changed", [CODE_CHANGED] = "changed"};

static void describe_cause(cJSON *object, const cause *found) {
    json_set_text(object, "cause", found != NULL ? cause_name(found->kind) : NULL);
    json_set_text(object, "file", found != NULL && found->at != NULL ? found->at->file : NULL);
    json_set_number(object, "line", found != NULL && found->at != NULL ? found->at->line : NAN);
}

void json_set_ranked_causes(cJSON *row, const match *each) {
    cause_list causes = match_find_causes(each);
    describe_cause(row, causes.count > 0 ? causes.items : NULL);
    cJSON *ranked = cJSON_AddArrayToObject(row, "ranked_causes");
    for (size_t i = 0; i < causes.count; i++) {
        cJSON *item = json_append_object(ranked);
        char *text = cause_text(&causes.items[i]);
        describe_cause(item, &causes.items[i]);
        json_set_measured(item, "time_ns",
                          causes.items[i].is_guess ? NAN : round(causes.items[i].nanoseconds));
        json_set_text(item, "text", text);
        free(text);
    }
}

static void describe_causes(cJSON *row, const match *each) {
    text_list texts = match_cause_texts(each);
    text_list changes = match_has_times(each) ? match_changes(each) : (text_list){0};
    text_list_add_all(&texts, &changes);
    text_list_free(&changes);
    json_set_texts(row, "causes", texts);
    json_set_ranked_causes(row, each);
}

static void describe_match(cJSON *row, const comparison *whole, const match *each) {
    json_set_text(row, "case", each->id);
    json_set_text(row, "verdict", VERDICT_NAMES[each->test.outcome]);
    json_set_measured(row, "ratio", each->test.ratio.value);
    json_set_measured(row, "ci_low", each->test.ratio.low);
    json_set_measured(row, "ci_high", each->test.ratio.high);
    json_set_measured(row, "base_ns", each->base_ns);
    json_set_measured(row, "new_ns", each->next_ns);
    json_set_measured(row, "threshold_percent", 100 * each->test.threshold);
    json_set_measured(row, "detectable_percent", 100 * each->test.detectable);
    json_set_bool(row, "fails", each->fails);
    json_set_bool(row, "accepted", each->accepted);
    json_set_bool(row, "confirmed", each->confirmed);
    json_set_text(row, "run", each->of->name);
    json_set_text(row, "base_case", each->base != NULL ? each->base->id : NULL);
    char *note = match_note(each);
    char *printable = text_printable(note);
    json_set_text(row, "note", *note != '\0' ? printable : NULL);
    free(printable);
    free(note);
    describe_causes(row, each);
    char *command = match_command(whole, each);
    json_set_text(row, "command", command);
    json_set_text(row, "code", CODE_NAMES[match_code_change(each)]);
    free(command);
}

static cJSON *rows_of(const comparison *self) {
    cJSON *rows = must_have(cJSON_CreateArray());
    for (size_t i = 0; i < self->count; i++) {
        describe_match(json_append_object(rows), self, &self->matches[i]);
    }
    return rows;
}

void verdicts_print_csv(FILE *stream, const comparison *self) {
    cJSON *rows = rows_of(self);
    rows_print_csv(stream, rows, COLUMNS);
    cJSON_Delete(rows);
}

void verdicts_print_json(FILE *stream, const comparison *self) {
    cJSON *root = must_have(cJSON_CreateObject());
    json_set_bool(root, "passed", comparison_failures(self) == 0);
    json_set_text(root, "base", self->side_count > 0 ? self->sides->name : NULL);
    json_set_text(root, "base_commit",
                  self->side_count > 0 ? self->sides->results.info.commit : NULL);
    cJSON *runs = cJSON_AddArrayToObject(root, "runs");
    for (const side *each = self->sides + 1; each < self->sides + self->side_count; each++) {
        cJSON *described = json_append_object(runs);
        json_set_text(described, "run", each->name);
        json_set_text(described, "commit", each->results.info.commit);
        json_set_measured(described, "geometric_mean", comparison_geometric_mean(self, each));
        json_set_texts(described, "environment",
                       environment_changes(&self->sides->results, &each->results));
    }
    json_set_texts(root, "remarks", verdicts_remarks(self));
    json_set(root, "cases", rows_of(self));
    if (self->compiled != NULL) {
        json_set_texts(root, "left_out", text_list_copy(&self->left_out));
        json_set(root, "compiled", cJSON_Duplicate(self->compiled, true));
    }
    json_print(stream, root);
    cJSON_Delete(root);
}

static void put_attribute(FILE *stream, const char *name, const char *value) {
    fprintf(stream, " %s=\"", name);
    put_xml(stream, value);
    fputc('"', stream);
}

/* Frees the lines. */
static void put_lines(FILE *stream, text_list lines) {
    for (size_t i = 0; i < lines.count; i++) {
        put_xml(stream, lines.items[i]);
        fputc('\n', stream);
    }
    text_list_free(&lines);
}

static void put_outcome(FILE *stream, const comparison *whole, const match *each) {
    interval ratio = each->test.ratio;
    char *message = text_copy(VERDICT_NAMES[each->test.outcome]);
    char *note = match_note(each);
    if (match_has_times(each)) {
        text_append(&message, ": ", "ratio %#.4g (%#.4g to %#.4g)", ratio.value, ratio.low,
                    ratio.high);
    }
    text_append(&message, *note != '\0' ? "; " : "", "%s", note);
    text_list lines = match_is_notable(each) ? match_causes(each) : (text_list){0};
    if (each->fails) {
        char *command = match_command(whole, each);
        text_list_take(&lines, text_format("To reproduce: %s", command));
        free(command);
        fputs("<failure", stream);
        put_attribute(stream, "type", VERDICT_NAMES[each->test.outcome]);
        put_attribute(stream, "message", message);
    }
    fputs(each->fails ? ">" : "<system-out>", stream);
    put_xml(stream, message);
    fputs(lines.count > 0 ? "\n" : "", stream);
    put_lines(stream, lines);
    fputs(each->fails ? "</failure>" : "</system-out>", stream);
    free(note);
    free(message);
}

void verdicts_print_junit(FILE *stream, const comparison *self) {
    size_t tests = self->count + self->left_out.count;
    size_t failures = comparison_failures(self);
    fprintf(
        stream,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"%zu\" failures=\"%zu\">\n"
        "<testsuite name=\"warpmark\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"0\">\n",
        tests, failures, tests, failures);
    for (size_t i = 0; i < self->left_out.count; i++) {
        fputs("<testcase classname=\"builds\"", stream);
        put_attribute(stream, "name", self->left_out.items[i]);
        fputs("><failure type=\"left out\"/></testcase>\n", stream);
    }
    for (const match *each = self->matches; each < self->matches + self->count; each++) {
        /* GitLab drops tests with duplicate names. */
        char *name = match_name(self, each);
        fputs("<testcase", stream);
        put_attribute(stream, "classname", (each->next != NULL ? each->next : each->base)->suite);
        put_attribute(stream, "name", name);
        if (!isnan(each->next_ns)) {
            fprintf(stream, " time=\"%.9f\"", each->next_ns * 1e-9);
        }
        fputc('>', stream);
        put_outcome(stream, self, each);
        fputs("</testcase>\n", stream);
        free(name);
    }
    fputs("<system-out>", stream);
    put_lines(stream, verdicts_remarks(self));
    fputs("</system-out>\n</testsuite>\n</testsuites>\n", stream);
}
