/* A search's summary as text for a terminal. */
#include <math.h>

#include "report/table.h"
#include "support/number.h"
#include "tune/summary.h"

static void add_change(text_table *table, const cJSON *row, const char *key) {
    table_add(table, "%s", change_label(json_number(row, key)).text);
}

static void print_leaders(FILE *stream, const cJSON *leaders) {
    text_table table = table_begin("rrr", "time,vs best,trial");
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, json_get(leaders->child, "parameters")) {
        table_add_column(&table, 'c', value->string);
    }
    const cJSON *leader = NULL;
    cJSON_ArrayForEach(leader, leaders) {
        table_add_time(&table, json_number(leader, "time_ns"));
        add_change(&table, leader == leaders->child ? NULL : leader, "ratio");
        table_add(&table, "%.0f", json_number(leader, "trial"));
        cJSON_ArrayForEach(value, json_get(leader, "parameters")) {
            table_add(&table, "%s", value->valuestring);
        }
    }
    table_print(stream, &table);
    fputc('\n', stream);
}

void tuning_sensitivity_print(FILE *stream, const cJSON *rows) {
    if (cJSON_GetArraySize(rows) == 0) {
        return;
    }
    fputs("Trials that differ from the best in one parameter only:\n", stream);
    text_table table = table_begin("crrrr", "parameter,tried,failed,fastest,slowest");
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, rows) {
        double failed = json_number(row, "failed");
        table_add(&table, "%s", json_text(row, "parameter"));
        table_add(&table, "%.0f", json_number(row, "tried"));
        table_add_if(&table, failed > 0, "%.0f", failed);
        add_change(&table, row, "min_ratio");
        add_change(&table, row, "max_ratio");
    }
    table_print(stream, &table);
    fputc('\n', stream);
}

static void print_totals(FILE *stream, const cJSON *summary) {
    double configurations = json_number(summary, "configurations");
    double ratio = json_number(summary, "ratio_to_optimum");
    fprintf(stream, "Configurations tried: %.0f", json_number(summary, "trials"));
    if (!isnan(configurations)) {
        fprintf(stream, " of %.0f", configurations);
    }
    fprintf(stream, ". Failed: %.0f.\n", json_number(summary, "failed"));
    if (ratio == 1) {
        fputs("The best is the optimum of the space.\n", stream);
    } else if (ratio > 1) {
        fprintf(stream, "The best is %s%% slower than the optimum of the space, %s.\n",
                number_label(100 * (ratio - 1)).text,
                time_label(json_number(summary, "optimum_ns")).text);
    }
}

void tuning_summary_print_table(FILE *stream, const cJSON *summary) {
    if (cJSON_GetArraySize(json_get(summary, "best")) > 0) {
        print_leaders(stream, json_get(summary, "best"));
    }
    tuning_sensitivity_print(stream, json_get(summary, "sensitivity"));
    print_totals(stream, summary);
}
