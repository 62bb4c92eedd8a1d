#include <libgen.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output_options.h"
#include "report/page/pictures.h"
#include "report/terminal.h"
#include "results/store.h"
#include "support/file.h"
#include "support/memory.h"

/* Several runs that share one --out get a numbered subfolder each. The caller frees it. */
static char *folder_for(const request *asked, size_t index) {
    const char *path = asked->operands.items[index];
    if (asked->out == NULL) {
        return file_exists(path, ".") ? text_copy(path) : text_format("%s.report", path);
    }
    if (asked->operands.count == 1) {
        return text_copy(asked->out);
    }
    char *copy = text_copy(path);
    char *folder = text_format("%s/%zu-%s", asked->out, index + 1, basename(copy));
    free(copy);
    return folder;
}

static bool present(const run *loaded, const request *asked, size_t index, problem *error) {
    if (asked->operands.count > 1) {
        printf("%s== %s\n", index > 0 ? "\n" : "", asked->operands.items[index]);
    }
    char *folder = folder_for(asked, index);
    bool ok = save_causes(loaded, asked, folder, error);
    print_run(stdout, loaded, asks_to_explain(asked));
    fflush(stdout);
    ok = ok && pictures_of_run(loaded, folder, asked->png, error);
    if (ok) {
        printf("Wrote %s/report.html\n", folder);
    }
    free(folder);
    return ok;
}

static bool report(const catalog *suites, const request *asked, exit_status *status,
                   problem *error) {
    (void)suites;
    *status = EXIT_FINE;
    size_t count = asked->operands.count;
    if (count == 0) {
        return BAD_INPUT(error, "name a run's folder, or a CSV file of samples");
    }
    run *runs = allocate(count, sizeof *runs);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = run_load(asked->operands.items[i], &runs[i], error) &&
             choose_against(&runs[i], asked, error);
    }
    for (size_t i = 0; i < count; i++) {
        ok = ok && present(&runs[i], asked, i, error);
        run_free(&runs[i]);
    }
    free(runs);
    return ok;
}

static const option OPTIONS[] = {
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out),
     "where to write (default: the run's folder, or FILE.report)"},
    {0},
};

const command REPORT_COMMAND = {
    "report",
    "RUN...",
    "print a saved run's tables, and draw its charts and report.html",
    "Prints the tables of saved runs, and draws their charts and report.html. It needs gnuplot,\n"
    "and no GPU.\n\n" RUN_HELP,
    {OPTIONS, OUTPUT_OPTIONS},
    report,
};
