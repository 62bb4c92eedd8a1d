/* cmocka, and what tests need for running programs and reading their runs. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/store.h"
#include "support/file.h"
#include "support/memory.h"

/* What CTest reports as skipped. */
enum { EXIT_SKIPPED = 77 };

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
#define assert_near(value, expected, slack) check_near(value, expected, slack, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
void check_near(double value, double expected, double slack, const char *file, int line);

/* How often `part` occurs in `text`. */
size_t count_in(const char *text, const char *part);

/* Frees the memory when the test ends, and returns it. */
void *for_this_test(void *memory);

/* Formats a text, such as a case's id, that lasts until the test ends. */
#define TEXT(...) ((const char *)for_this_test(text_format(__VA_ARGS__)))

/* A test that starts in an empty folder of its own. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_begin, test_end)
int test_begin(void **state);
int test_end(void **state);

typedef struct outcome {
    int status; /* the exit status, or 128 plus the signal */
    char *output;
    char *errors;
} outcome;

/* Runs a shell command. The programs that were built beside this test come first on its PATH. */
outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, and fails the test, showing what was printed, unless it exits with `status`. */
#define expect_exit(status, ...) check_exit(status, shell(__VA_ARGS__), __FILE__, __LINE__)
outcome check_exit(int status, outcome result, const char *file, int line);

/* A command that waits for a process to end, and fails after 20 s. A zombie counts as ended. */
#define WAIT_UNTIL_GONE(process)                                                                   \
    "for i in $(seq 200); do grep -qs '^State:.[^Z]' /proc/" process                               \
    "/status || exit 0; sleep 0.1; done; exit 1"

/* Starts a command that commits, whatever the machine's git configuration. */
#define GIT_COMMIT                                                                                 \
    "git -c user.name=test -c user.email=test@example.com -c commit.gpgSign=false commit -q "

/* Whether a shell command succeeds. If not, prints that the test program is skipped, and why. */
bool is_available(const char *command, const char *what);

void write_file(const char *path, const char *text);
char *read_file(const char *path);
void *read_bytes(const char *path, size_t *bytes);

/* These fail the test where there is no such run or case. The run lasts until the test ends. */
const run *load_run(const char *path);
const cJSON *load_json(const char *path);
const case_result *case_in(const run *loaded, const char *id);

#define assert_case(loaded, id, wanted, note_part)                                                 \
    check_case(case_in(loaded, id), wanted, note_part, __FILE__, __LINE__)
void check_case(const case_result *found, case_status wanted, const char *note_part,
                const char *file, int line);

/* The case is ok, with no warning or with one that contains `part`. */
#define assert_clean(loaded, id) check_warning(case_in(loaded, id), NULL, __FILE__, __LINE__)
#define assert_warned(loaded, id, part) check_warning(case_in(loaded, id), part, __FILE__, __LINE__)
void check_warning(const case_result *found, const char *part, const char *file, int line);

/* Seeded, and the same in every run. */
double random_fraction(void);
double random_normal(void);
uint64_t random_below(uint64_t count);

#endif
