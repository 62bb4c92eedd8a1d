/* The data of plots/tuning.gp: a panel for each parameter, with every trial's time at its value. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plots.h"
#include "report/charts/chart.h"
#include "report/charts/charts.h"
#include "report/charts/plot_data.h"
#include "support/hash.h"
#include "tuner/tuning_files.h"

enum { MAX_COLUMNS = 3, PANEL_HEIGHT = 230, MARGIN_HEIGHT = 110, MAX_CHARTS = 200 };

/* The labels under a panel of full width may have this many characters, with their gaps. */
enum { LABEL_CHARACTERS = 100, MAX_LABEL_LENGTH = 20 };

typedef struct panels {
    size_t parameters[WM_MAX_PARAMETERS]; /* those that vary */
    size_t count;
    size_t columns;
} panels;

static size_t label_step(const text_list *values, size_t columns) {
    size_t widest = 0;
    for (size_t i = 0; i < values->count; i++) {
        size_t width = strnlen(values->items[i], MAX_LABEL_LENGTH);
        widest = width > widest ? width : widest;
    }
    return 1 + (values->count * (widest + 1) * columns - 1) / LABEL_CHARACTERS;
}

/* A number's label may be left out, but nobody can guess a text's. */
static bool panels_fit(const tuned_case *self, const panels *shown) {
    bool fit = true;
    for (size_t i = 0; i < shown->count; i++) {
        const tuning_parameter *each = &self->parameters->items[shown->parameters[i]];
        fit &= strlen(each->name) * shown->columns <= LABEL_CHARACTERS &&
               (self->parameters->types[shown->parameters[i]] != VALUE_TEXT ||
                label_step(&each->values, shown->columns) == 1);
    }
    return fit;
}

/* Long values tend to differ at their ends. */
static char *value_label(const char *value) {
    size_t length = strlen(value);
    return length <= MAX_LABEL_LENGTH
               ? text_copy(value)
               : text_format("...%s", value + length - (MAX_LABEL_LENGTH - strlen("...")));
}

/* The tics of all panels are in one array, and those of panel i start at first_tic[i]. */
static void write_panels(FILE *data, const tuned_case *self, const panels *shown) {
    size_t total = 0;
    for (size_t i = 0; i < shown->count; i++) {
        const text_list *values = &self->parameters->items[shown->parameters[i]].values;
        total += 1 + (values->count - 1) / label_step(values, shown->columns);
    }
    fprintf(data, "columns = %zu\n", shown->columns);
    plot_array(data, "parameters", shown->count);
    plot_array(data, "value_counts", shown->count);
    plot_array(data, "first_tic", shown->count + 1);
    plot_tics(data, "value", total);
    size_t tic = 0;
    for (size_t i = 0; i < shown->count; i++) {
        const tuning_parameter *each = &self->parameters->items[shown->parameters[i]];
        plot_text_at(data, "parameters", i, each->name);
        plot_number_at(data, "value_counts", i, (double)each->values.count);
        plot_number_at(data, "first_tic", i, (double)tic + 1);
        size_t step = label_step(&each->values, shown->columns);
        for (size_t at = 0; at < each->values.count; at += step) {
            char *text = value_label(each->values.items[at]);
            plot_tic(data, "value", tic++, (double)at + 1, text);
            free(text);
        }
    }
    plot_number_at(data, "first_tic", shown->count, (double)tic + 1);
}

static void write_trial(FILE *data, const tuned_case *self, const panels *shown, size_t position) {
    const trial *made = &self->trials[position];
    const parameter_choice *best = &case_best(self)->chosen;
    size_t changes = configuration_changes(made->chosen.at, best->at, WM_MAX_PARAMETERS);
    size_t changed = 0;
    for (size_t i = 0; changes == 1 && i < shown->count; i++) {
        size_t parameter = shown->parameters[i];
        changed = made->chosen.at[parameter] != best->at[parameter] ? i + 1 : changed;
    }
    fprintf(data, "%.7g %.2f %d %d %zu", made->time_ns, 0.5 * hash_fraction(0, position) - 0.25,
            changes == 0, configurations_equal(&made->chosen, &self->parameters->defaults),
            changed);
    for (size_t i = 0; i < shown->count; i++) {
        fprintf(data, " %u", made->chosen.at[shown->parameters[i]] + 1);
    }
    fputc('\n', data);
}

static int write_chart(FILE *data, const tuning *owner, const tuned_case *self) {
    panels shown = {{0}};
    for (size_t i = 0; i < self->parameters->names.count; i++) {
        if (self->parameters->items[i].values.count > 1) {
            shown.parameters[shown.count++] = i;
        }
    }
    if (shown.count == 0 || case_best(self) == NULL) {
        return 0;
    }
    shown.columns = shown.count == 4 ? 2 : shown.count < MAX_COLUMNS ? shown.count : MAX_COLUMNS;
    while (shown.columns > 1 && !panels_fit(self, &shown)) {
        shown.columns--;
    }
    write_panels(data, self, &shown);
    fputs("$data << END\n# ns; jitter; is the best; is the default; the one panel in which it "
          "differs from the best; its value in each panel\n",
          data);
    extent times = {0};
    size_t timed = 0;
    for (size_t i = 0; i < self->trial_count; i++) {
        if (self->trials[i].status == STATUS_OK) {
            write_trial(data, self, &shown, i);
            extent_add(&times, self->trials[i].time_ns);
            timed++;
        }
    }
    fputs("END\n", data);
    plot_close_axis(data, "time", times, tic_as_time);
    write_headings(
        data, text_shortened(self->checked->id),
        text_format("%s; the times of %zu trials against each parameter",
                    self->checked->runs_on == ON_GPU ? owner->checks.info.gpu.name : "CPU", timed));
    return MARGIN_HEIGHT + PANEL_HEIGHT * (int)((shown.count + shown.columns - 1) / shown.columns);
}

bool draw_trials(const tuning *self, const char *folder, bool png, problem *error) {
    chart_list charts = {0};
    for (EACH_TUNED_CASE(each, self)) {
        chart_buffer written;
        chart made = {each->checked->suite, .script = PLOT_TUNING};
        FILE *data = chart_begin(&written);
        made.height = charts.count < MAX_CHARTS ? write_chart(data, self, each) : 0;
        chart_finish(&charts, &written, made, each->checked->id);
    }
    char *path = text_format("%s/charts", folder);
    bool ok = charts_draw(&charts, path, png, error);
    free(path);
    charts_free(&charts);
    return ok;
}
