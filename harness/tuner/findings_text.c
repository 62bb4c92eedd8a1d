/* A tuning's findings as text for a terminal, and as CSV. */
#include <math.h>
#include <stdlib.h>

#include "report/markup.h"
#include "report/table.h"
#include "support/memory.h"
#include "support/number.h"
#include "tune/summary.h"
#include "tuner/findings.h"

enum { FAILURES_SHOWN_PER_STATUS = 5 };

#define EACH_ROW(row, object, key)                                                                 \
    const cJSON *row = json_get(object, key)->child;                                               \
    row != NULL;                                                                                   \
    row = row->next

static char *parameters_as_text(const cJSON *object) {
    char *text = NULL;
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, object) {
        text_append(&text, " ", "%s=%s", value->string, value->valuestring);
    }
    return text != NULL ? text : text_copy("");
}

static void add_parameters(text_table *table, const cJSON *row) {
    char *text = parameters_as_text(json_get(row, "parameters"));
    table_add(table, "%s", text);
    free(text);
}

static void add_standing(text_table *table, const cJSON *row, bool is_best) {
    double ratio = json_number(row, "ratio");
    if (ratio >= 10) {
        table_add(table, "%sx", number_label(ratio).text);
    } else {
        table_add(table, "%s", is_best ? "best" : change_label(ratio).text);
    }
    table_add(table, "%s",
              json_text(row, "warning") != NULL ? "warned"
              : json_true(row, "tie")           ? "tie"
                                                : "");
}

static void print_with_gap(FILE *stream, text_table *table) {
    if (table_rows(table) > 0) {
        table_print(stream, table);
        fputc('\n', stream);
    } else {
        table_free(table);
    }
}

/* ---- One case ---------------------------------------------------------------------------- */

static void print_counts(FILE *stream, const cJSON *tuned) {
    double configurations = json_number(tuned, "configurations");
    fprintf(stream, "%s\nTried %.0f", json_text(tuned, "case"), json_number(tuned, "trials"));
    if (!isnan(configurations)) {
        fprintf(stream, " of %.0f", configurations);
    }
    fprintf(stream, " configuration%s in %s s",
            fmax(configurations, json_number(tuned, "trials")) == 1 ? "" : "s",
            number_label(json_number(tuned, "seconds")).text);
    if (json_number(tuned, "extra_trials") > 0) {
        fprintf(stream, ", and %.0f more for all points", json_number(tuned, "extra_trials"));
    }
    fprintf(stream, ". Dropped early: %.0f. Failed: %.0f.\n", json_number(tuned, "dropped"),
            json_number(tuned, "failed"));
    if (json_text(tuned, "note") != NULL) {
        print_line(stream, "Note: ", json_text(tuned, "note"));
    }
    fputc('\n', stream);
}

static void print_leaders(FILE *stream, const cJSON *tuned) {
    text_table table = table_begin("rrrllr", "time,95%,vs best,,,trial");
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, json_get(json_get(tuned, "leaders")->child, "parameters")) {
        table_add_column(&table, 'c', value->string);
    }
    for (EACH_ROW(leader, tuned, "leaders")) {
        double time = json_number(leader, "time_ns");
        table_add_time(&table, time);
        table_add_known(&table, "±%.1f%%", 100 * (json_number(leader, "ci_high_ns") / time - 1));
        add_standing(&table, leader, json_true(leader, "best"));
        table_add_if(&table, json_true(leader, "default"), "default");
        table_add(&table, "%.0f", json_number(leader, "trial"));
        cJSON_ArrayForEach(value, json_get(leader, "parameters")) {
            table_add(&table, "%s", value->valuestring);
        }
    }
    print_with_gap(stream, &table);
}

static void print_warnings(FILE *stream, const cJSON *tuned) {
    text_list warnings = {0};
    for (EACH_ROW(leader, tuned, "leaders")) {
        if (json_text(leader, "warning") != NULL) {
            text_list_add_once(&warnings, json_text(leader, "warning"));
        }
    }
    print_lines(stream, "Warning: ", warnings);
}

static void print_gain(FILE *stream, const cJSON *best) {
    double gain = json_number(best, "gain");
    double low = json_number(best, "gain_low");
    if (isnan(gain)) {
        fputs("The default has no time here, so there is no gain to give.\n\n", stream);
    } else if (gain == 1) {
        fputs("No configuration was faster than the default.\n\n", stream);
    } else if (isnan(low)) {
        fprintf(stream, "Gain over the default: %.3fx. An interval takes two rounds.\n\n", gain);
    } else {
        fprintf(stream, "Gain over the default: %.3fx (95%%: %.3fx to %.3fx)%s.\n\n", gain, low,
                json_number(best, "gain_high"), low <= 1 ? ", which may be noise" : "");
    }
}

static void print_failures(FILE *stream, const cJSON *tuned) {
    size_t counts[STATUS_COUNT] = {0};
    size_t left_out = 0;
    for (EACH_ROW(failure, tuned, "failures")) {
        size_t status = 0;
        name_find_in(STATUS_NAMES, "status", json_text(failure, "status"), &status, &(problem){0});
        if (++counts[status] > FAILURES_SHOWN_PER_STATUS) {
            left_out++;
            continue;
        }
        char *line = parameters_as_text(json_get(failure, "parameters"));
        text_append(&line, ": ", "%s", STATUS_NAMES[status]);
        if (json_text(failure, "note") != NULL) {
            text_append(&line, ": ", "%s", json_text(failure, "note"));
        }
        print_line(stream, "", line);
        free(line);
    }
    if (left_out > 0) {
        fprintf(stream, "failures.csv lists these and %zu more.\n", left_out);
    }
    fputs(json_number(tuned, "failed") > 0 ? "\n" : "", stream);
}

static void print_case(FILE *stream, const cJSON *findings, const cJSON *tuned) {
    print_counts(stream, tuned);
    print_leaders(stream, tuned);
    print_warnings(stream, tuned);
    for (EACH_ROW(best, findings, "best")) {
        if (text_equal(json_text(best, "case"), json_text(tuned, "case"))) {
            print_gain(stream, best);
        }
    }
    tuning_sensitivity_print(stream, json_get(tuned, "sensitivity"));
    print_failures(stream, tuned);
}

/* ---- Across cases ------------------------------------------------------------------------ */

static void print_points(FILE *stream, const cJSON *findings) {
    text_table table = table_begin("llrrlrl", "point,variant,time,vs best,,by default,parameters");
    for (EACH_ROW(at, findings, "points")) {
        for (EACH_ROW(row, at, "variants")) {
            table_add_if(&table, row == json_get(at, "variants")->child, "%s",
                         json_text(at, "point"));
            table_add(&table, "%s", json_text(row, "variant"));
            table_add_time(&table, json_number(row, "time_ns"));
            add_standing(&table, row,
                         text_equal(json_text(row, "variant"), json_text(at, "winner")));
            table_add_time(&table, json_number(row, "default_time_ns"));
            add_parameters(&table, row);
        }
    }
    fputs(table_rows(&table) > 0 ? "Best against best:\n" : "", stream);
    print_with_gap(stream, &table);
}

static void print_overall(FILE *stream, const cJSON *findings) {
    static const char *const LOSSES[] = {"worst_ratio", "mean_ratio", "default_worst_ratio",
                                         "default_mean_ratio"};
    text_table table = table_begin(
        "lrrrrrl", "variant,points,worst,mean,default's worst,default's mean,parameters");
    for (EACH_ROW(row, findings, "overall")) {
        table_add(&table, "%s", json_text(row, "variant"));
        table_add(&table, "%.0f", json_number(row, "points"));
        for (size_t i = 0; i < LENGTH(LOSSES); i++) {
            table_add(&table, "%s", change_label(json_number(row, LOSSES[i])).text);
        }
        if (cJSON_IsObject(json_get(row, "parameters"))) {
            add_parameters(&table, row);
        } else {
            table_add(&table, "none that was tried works at every point");
        }
    }
    fputs(table_rows(&table) > 0
              ? "One configuration for all points, and what it loses to each point's best:\n"
              : "",
          stream);
    print_with_gap(stream, &table);
}

void tuning_print_table(FILE *stream, const cJSON *findings) {
    for (EACH_ROW(tuned, findings, "cases")) {
        print_case(stream, findings, tuned);
    }
    print_points(stream, findings);
    print_overall(stream, findings);
}

void tuning_print_csv(FILE *stream, const cJSON *findings) {
    static const char *const COLUMNS[] = {
        "case", "parameters", "time_ns",   "ci_low_ns", "ci_high_ns", "default_time_ns",
        "gain", "gain_low",   "gain_high", "ties",      "warning",    NULL};
    cJSON *rows = must_have(cJSON_Duplicate(json_get(findings, "best"), true));
    for (cJSON *row = rows->child; row != NULL; row = row->next) {
        char *text = parameters_as_text(json_get(row, "parameters"));
        json_set_text(row, "parameters", text);
        free(text);
    }
    rows_print_csv(stream, rows, COLUMNS);
    cJSON_Delete(rows);
}
