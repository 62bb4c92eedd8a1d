#include "testing.h"

#include <libgen.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/hash.h"
#include "support/process.h"
#include "support/text_file.h"

static void **kept;
static size_t kept_count;
static run *loaded_runs[16];
static size_t loaded_count;
static cJSON *loaded_json;
static char *folder;
static uint64_t draws;

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if (text == NULL || (strstr(text, part) != NULL) != wanted) {
        print_error("expected %s'%s' in:\n%.4000s\n", wanted ? "" : "no ", part,
                    text != NULL ? text : "(null)");
        _fail(file, line);
    }
}

void check_near(double value, double expected, double slack, const char *file, int line) {
    if (!(fabs(value - expected) <= slack) && value != expected) {
        print_error("%.12g is not within %g of %.12g\n", value, slack, expected);
        _fail(file, line);
    }
}

size_t count_in(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)) != NULL; at++) {
        count++;
    }
    return count;
}

void *for_this_test(void *memory) {
    *APPEND(kept, kept_count) = memory;
    return memory;
}

int test_begin(void **state) {
    (void)state;
    draws = 0;
    folder = text_copy("/tmp/warpmark-test-XXXXXX");
    return mkdtemp(folder) != NULL && chdir(folder) == 0 ? 0 : -1;
}

int test_end(void **state) {
    (void)state;
    const char *arguments[] = {"rm", "-rf", folder, NULL};
    pid_t process = 0;
    int failure = process_start(arguments, "/",
                                (process_streams){NO_STREAM, NO_STREAM, STDERR_FILENO}, &process);
    while (loaded_count > 0) {
        run_free(loaded_runs[--loaded_count]);
    }
    cJSON_Delete(loaded_json);
    loaded_json = NULL;
    while (kept_count > 0) {
        free(kept[--kept_count]);
    }
    failure = failure != 0 ? failure : process_wait(process);
    free(folder);
    return failure;
}

static char *everything_in(FILE *stream) {
    char *text = NULL;
    size_t capacity = 0;
    if (fseek(stream, 0, SEEK_SET) != 0 || getdelim(&text, &capacity, '\0', stream) < 0) {
        text_replace(&text, "");
    }
    fclose(stream);
    return for_this_test(text);
}

outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *command = for_this_test(text_format_list(format, arguments));
    va_end(arguments);
    char *script = for_this_test(text_format("BUILT=$0; PATH=$BUILT:$PATH; %s", command));
    char *self = for_this_test(must_have(realpath("/proc/self/exe", NULL)));
    const char *words[] = {"bash", "-c", script, dirname(self), NULL};
    FILE *output = must_have(tmpfile());
    FILE *errors = must_have(tmpfile());
    pid_t process = 0;
    process_streams streams = {NO_STREAM, fileno(output), fileno(errors)};
    assert_int_equal(process_start(words, NULL, streams, &process), 0);
    int status = process_wait(process);
    return (outcome){WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                     everything_in(output), everything_in(errors)};
}

outcome check_exit(int status, outcome result, const char *file, int line) {
    if (result.status != status) {
        fprintf(stderr, "%.6000s\n%.6000s\n", result.output, result.errors);
        print_error("exit status %d, expected %d\n", result.status, status);
        _fail(file, line);
    }
    return result;
}

bool is_available(const char *command, const char *what) {
    bool available = shell("%s", command).status == 0;
    if (!available) {
        printf("skipped: this needs %s\n", what);
    }
    return available;
}

void write_file(const char *path, const char *text) {
    FILE *stream = must_have(fopen(path, "w"));
    fputs(text, stream);
    assert_int_equal(fclose(stream), 0);
}

char *read_file(const char *path) {
    char *text = NULL;
    problem error;
    if (!file_read(path, &text, &error)) {
        fail_msg("%s", error.message);
    }
    return for_this_test(text);
}

void *read_bytes(const char *path, size_t *bytes) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    void *data = for_this_test(allocate((size_t)status.st_size, 1));
    FILE *stream = must_have(fopen(path, "rb"));
    *bytes = fread(data, 1, (size_t)status.st_size, stream);
    fclose(stream);
    return data;
}

const run *load_run(const char *path) {
    assert_true(loaded_count < LENGTH(loaded_runs));
    run *loaded = loaded_runs[loaded_count++] = for_this_test(allocate(1, sizeof *loaded));
    problem error;
    if (!run_load(path, loaded, &error)) {
        fail_msg("%s", error.message);
    }
    return loaded;
}

const cJSON *load_json(const char *path) {
    cJSON *object = NULL;
    problem error;
    if (!json_read(path, &object, &error)) {
        fail_msg("%s", error.message);
    }
    loaded_json = loaded_json != NULL ? loaded_json : cJSON_CreateArray();
    cJSON_AddItemToArray(loaded_json, object);
    return object;
}

const case_result *case_in(const run *loaded, const char *id) {
    const case_result *found = run_find(loaded, id);
    if (found == NULL) {
        fail_msg("the run has no case %s", id);
    }
    return must_have((void *)found);
}

void check_case(const case_result *found, case_status wanted, const char *note_part,
                const char *file, int line) {
    if (found->status != wanted || case_has_time(found) != (wanted == STATUS_OK)) {
        print_error("%s is '%s' with %zu rounds (%s), expected '%s'\n", found->id,
                    STATUS_NAMES[found->status], found->round_count,
                    found->note != NULL ? found->note : "no note", STATUS_NAMES[wanted]);
        _fail(file, line);
    }
    if (note_part != NULL) {
        check_contains(found->note, note_part, true, file, line);
    }
}

void check_warning(const case_result *found, const char *part, const char *file, int line) {
    check_case(found, STATUS_OK, NULL, file, line);
    if (part != NULL) {
        check_contains(found->warning, part, true, file, line);
    } else if (found->warning != NULL) {
        print_error("%s has the warning '%s'\n", found->id, found->warning);
        _fail(file, line);
    }
}

double random_fraction(void) {
    return hash_fraction(2024, draws++);
}

double random_normal(void) {
    double radius = sqrt(-2 * log(1 - random_fraction()));
    return radius * cos(2 * M_PI * random_fraction());
}

uint64_t random_below(uint64_t count) {
    return (uint64_t)(random_fraction() * (double)count);
}
