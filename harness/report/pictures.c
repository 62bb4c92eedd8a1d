#include "report/pictures.h"

#include <stdio.h>
#include <stdlib.h>

#include "report/html.h"
#include "support/file.h"

bool pictures_write(const run *self, const char *folder, bool png, problem *error) {
    if (!folder_make(folder, error)) {
        return false;
    }
    chart_list charts = charts_of(self);
    if (charts.left_out > 0) {
        fprintf(stderr, "Left out %zu charts, beyond the limit of %d a suite.\n", charts.left_out,
                MOST_SWEEPS_A_SUITE);
    }
    char *chart_folder = text_format("%s/charts", folder);
    bool drawn = charts_save_data(&charts, chart_folder, error) &&
                 charts_draw(&charts, chart_folder, png, error);
    free(chart_folder);
    if (!drawn) {
        charts_free(&charts);
    }
    bool written = html_write(self, &charts, folder, error);
    charts_free(&charts);
    return drawn && written;
}
