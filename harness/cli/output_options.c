#include "cli/output_options.h"

#include <stddef.h>
#include <stdlib.h>

#include "report/explain.h"
#include "report/page/pictures.h"
#include "report/terminal.h"
#include "support/file.h"

const option OUTPUT_OPTIONS[] = {
    {"--explain", NULL, OPTION_FLAG, offsetof(request, explain),
     "say why each variant is slower than the fastest, and what bounds that one"},
    {"--against", "VARIANT", OPTION_TEXT, offsetof(request, against),
     "explain against this variant instead"},
    {"--png", NULL, OPTION_FLAG, offsetof(request, png), "draw the charts as PNG as well as SVG"},
    {0},
};

const option SAVING_OPTIONS[] = {
    {"--no-charts", NULL, OPTION_FLAG, offsetof(request, no_charts),
     "skip the charts and report.html; `report` draws them later"},
    {0},
};

void suggest_command(const char *purpose, const request *asked, const char *words,
                     const char *folder) {
    char *program = program_for_shell(asked->program);
    char *path = text_for_shell(folder);
    fprintf(stderr, "%s: %s %s %s\n", purpose, program, words, path);
    free(path);
    free(program);
}

bool asks_to_explain(const request *asked) {
    return asked->explain || asked->against != NULL;
}

bool choose_against(run *shown, const request *asked, problem *error) {
    if (asked->explain) {
        text_replace(&shown->info.against, NULL);
    }
    return asked->against == NULL || run_explain_against(shown, asked->against, error);
}

bool save_causes(const run *shown, const request *asked, const char *folder, problem *error) {
    bool is_wanted = asks_to_explain(asked) || file_exists(folder, "causes.csv");
    return !is_wanted || run_save_causes(shown, folder, error);
}

void present_saved_run(const run *saved, const request *asked, const char *folder) {
    print_run(stdout, saved, asks_to_explain(asked));
    printf("Saved in %s\n", folder);
    fflush(stdout);
    problem trouble;
    if (!asked->no_charts && !pictures_of_run(saved, folder, asked->png, &trouble)) {
        fprintf(stderr, "No charts: %s.\n", trouble.message);
        suggest_command("To draw them later", asked, "report", folder);
    }
}
