/* A command: its options in a table, and the function that carries it out. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdio.h>

#include "core/catalog.h"
#include "core/plan.h"
#include "core/settings.h"

/* What the command line said. */
typedef struct request {
    char **words;        /* all of it, ending with NULL */
    const char *program; /* as it was called */
    text_list operands;
    size_t operands_before_dashes;
    text_list axes;
    text_list tuned;
    text_list setting_names;
    text_list setting_values;
    text_list interpreters;
    const char *preset;
    const char *out;
    const char *format;
    const char *threshold;
    const char *rules;
    const char *fail_on;
    const char *fail_recent;
    const char *rounds;
    const char *confirm;
    const char *commit;
    const char *shard;
    const char *devices;
    const char *against;
    const char *counters;
    const char *tool;
    const char *tool_path;
    const char *calls;
    const char *from;
    const char *build;
    const char *built_program;
    const char *replay;
    const char *trials;
    const char *seed;
    const char *seconds;
    const char *jobs;
    const char *merge;
    const char *language;
    bool python;
    bool in_process;
    bool compile_only;
    bool allow_mismatch;
    bool require_gpu;
    bool resume;
    bool strict;
    bool explain;
    bool png;
    bool no_charts;
    bool suites;
    bool help;
} request;

typedef enum option_type { OPTION_FLAG, OPTION_TEXT, OPTION_LIST, OPTION_SETTING } option_type;

typedef struct option {
    const char *name;     /* with its dashes; NULL ends a table */
    const char *argument; /* for the help */
    option_type type;
    size_t offset; /* in a request; a setting is known by the option's name */
    const char *help;
} option;

typedef struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *details;
    const option *options[12];
    /* On success, may set *status for cases that failed. */
    bool (*act)(const catalog *suites, const request *asked, exit_status *status, problem *error);
} command;

extern const command LIST_COMMAND;
extern const command CHECK_COMMAND;
extern const command RUN_COMMAND;
extern const command REPORT_COMMAND;
extern const command COMPARE_COMMAND;
extern const command AB_COMMAND;
extern const command BISECT_COMMAND;
extern const command TUNE_COMMAND;
extern const command RECORD_COMMAND;
extern const command HISTORY_COMMAND;
extern const command EXPORT_COMMAND;
extern const command MERGE_COMMAND;
extern const command NEW_COMMAND;
extern const command PROFILE_COMMAND;
extern const command TOOLKITS_COMMAND;

#define RUN_HELP                                                                                   \
    "A run is its folder; a CSV file with the columns case, time_ns and, if there were several,\n" \
    "round; a JSON or CSV file of nvbench or Google Benchmark; or a folder of those, a round "     \
    "each."

/* Reads the words after the command's name. Call request_free afterwards. */
bool request_parse(const command *self, char **words, request *asked, problem *error);
void request_free(request *asked);

/* Finds an option's value among `choices`, which ends with NULL. No value gives the first. */
bool option_choose(const char *name, const char *value, const char *const *choices, size_t *index,
                   problem *error);

/* Reads a whole number. No value leaves *count as it is. */
bool option_count(const char *name, const char *value, int min, int max, int *count,
                  problem *error);

void command_print_help(const command *self, const char *program, FILE *stream);

#endif
