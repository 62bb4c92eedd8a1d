/* Dispatches the command line to a command, and turns its outcome into the exit status. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "cli/command.h"
#include "driver/script.h"
#include "report/markup.h"
#include "support/built.h"
#include "support/fork_server.h"
#include "support/memory.h"
#include "worker/protocol.h"
#include "worker/worker.h"

static const command *const COMMANDS[] = {
    &LIST_COMMAND,  &CHECK_COMMAND,    &RUN_COMMAND,     &REPORT_COMMAND,  &COMPARE_COMMAND,
    &AB_COMMAND,    &BISECT_COMMAND,   &RECORD_COMMAND,  &HISTORY_COMMAND, &EXPORT_COMMAND,
    &MERGE_COMMAND, &TOOLKITS_COMMAND, &PROFILE_COMMAND, &TUNE_COMMAND,    &NEW_COMMAND};

static void print_overview(FILE *stream) {
    const char *program = program_invocation_short_name;
    fprintf(stream, "Usage: %s COMMAND [ARGUMENT...]\n\n", program);
    fputs("Checks and times CUDA kernel variants over grids of parameters.\n\nCommands:\n", stream);
    for (size_t i = 0; i < LENGTH(COMMANDS); i++) {
        fprintf(stream, "  %-8s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    }
    fprintf(
        stream,
        "\n`%s COMMAND --help` lists a command's options, and `--version` prints the versions.\n"
        "Exit status: 0 success; 1 a case is slower, wrong, failed or missing;\n"
        "2 bad usage or input; 3 the machine lacks something that was required.\n",
        program);
}

static void print_version(void) {
    if (*wm_built.toolkit == '\0') {
        printf("warpmark %s (host only: built without a CUDA toolkit)\n", WM_VERSION);
    } else {
        printf("warpmark %s (CUDA toolkit %s, CUB %s)\n", WM_VERSION, wm_built.toolkit,
               built_cub_version().text);
    }
}

static bool find_command(const char *name, const command **found, problem *error) {
    const char *names[LENGTH(COMMANDS) + 1] = {NULL};
    for (size_t i = 0; i < LENGTH(COMMANDS); i++) {
        names[i] = COMMANDS[i]->name;
    }
    static const char *const OPTIONS[] = {"--help", "--version", NULL};
    size_t index = 0;
    bool ok = *name == '-' ? name_find_in(OPTIONS, "option", name, &index, error)
                           : name_find_in(names, "command", name, &index, error);
    *found = COMMANDS[index];
    return ok;
}

static bool run_command(const catalog *suites, char **words, exit_status *status, problem *error) {
    const command *found = NULL;
    request asked = {.words = words, .program = words[0]};
    bool ok =
        find_command(words[1], &found, error) && request_parse(found, words + 2, &asked, error);
    if (ok && asked.help) {
        command_print_help(found, program_invocation_short_name, stdout);
    } else if (ok) {
        ok = found->act(suites, &asked, status, error);
    }
    request_free(&asked);
    return ok;
}

static bool dispatch(int count, char **words, exit_status *status, problem *error) {
    const char *first = words[1];
    if (text_equal(first, "--help") || text_equal(first, "-h") || text_equal(first, "help")) {
        print_overview(stdout);
        return true;
    }
    if (text_equal(first, "--version")) {
        print_version();
        return true;
    }
    if (text_equal(first, SERVER_COMMAND) && this_script() != NULL) {
        /* A fork has neither the threads nor the use of CUDA that decide this. */
        script_workers();
        return fork_server_serve(script_fork_command, error);
    }
    catalog suites;
    bool ok = catalog_load(&suites, error) &&
              (text_equal(first, WORKER_COMMAND) ? worker_main(&suites, count - 2, words + 2, error)
                                                 : run_command(&suites, words, status, error));
    catalog_free(&suites);
    return ok;
}

static volatile sig_atomic_t reader_left;

static void note_closed_pipe(int number) {
    (void)number;
    reader_left = 1;
}

int wm_main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    /* Exceeding the file size limit then causes an ordinary write error. */
    signal(SIGXFSZ, SIG_IGN);
    /* With `| head`, a command still saves its files and gives its status. Unlike an ignored
     * signal, a handler is not inherited by the programs that it starts. */
    struct sigaction on_pipe;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = note_closed_pipe, .sa_flags = SA_RESTART},
              &on_pipe);
    locale_t earlier = use_c_locale();
    exit_status status = EXIT_FINE;
    problem error;
    bool ok = dispatch(argc, argv, &status, &error);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)) && !reader_left) {
        ok = LACKING(&error, "cannot write to standard output: %s", strerror(errno));
    }
    if (!ok) {
        fprintf(stderr, "%s: ", program_invocation_short_name);
        print_line(stderr, "", error.message);
    }
    uselocale(earlier);
    sigaction(SIGPIPE, &on_pipe, NULL);
    return (int)(ok ? status : error.status);
}
