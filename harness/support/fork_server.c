#include "support/fork_server.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/json.h"
#include "support/memory.h"

static bool read_answer(const fork_server *self, int *number) {
    char line[32];
    bool answered = self->answers != NULL && fgets(line, sizeof line, self->answers) != NULL;
    *number = answered ? (int)strtol(line, NULL, 10) : 0;
    return answered;
}

static void show_output(int output) {
    char block[4096];
    ssize_t bytes = 0;
    for (off_t at = 0; (bytes = pread(output, block, sizeof block, at)) > 0; at += bytes) {
        fwrite(block, 1, (size_t)bytes, stderr);
    }
}

/* Returns 0 or an errno value. */
static int launch(fork_server *self, const text_list *words, const char *folder, int output) {
    int failure = process_group_create(&self->group);
    int ends[2];
    if (failure != 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return failure != 0 ? failure : errno;
    }
    self->answers = must_have(fdopen(ends[0], "r"));
    failure = process_start_in_group((const char *const *)words->items, folder,
                                     (process_streams){ends[1], output, output}, self->group.id,
                                     &self->process);
    self->process = failure == 0 ? self->process : 0;
    close(ends[1]);
    return failure;
}

bool fork_server_start(fork_server *self, text_list words, const char *folder, problem *error) {
    *self = (fork_server){0};
    char *name = text_list_join(&words, " ");
    text_list_add(&words, SERVER_COMMAND);
    *APPEND(words.items, words.count) = NULL;
    int output = process_input("");
    int failure = output >= 0 ? launch(self, &words, folder, output) : errno;
    bool ok = failure == 0 || BAD_INPUT(error, "cannot run %s: %s", name, strerror(failure));
    if (ok && !read_answer(self, &(int){0})) {
        char *end = process_describe_end(process_wait(self->process));
        self->process = 0;
        show_output(output);
        ok = BAD_INPUT(error, "%s %s, and did not reach warpmark.main()", name, end);
        free(end);
    }
    if (output >= 0) {
        close(output);
    }
    text_list_free(&words);
    free(name);
    return ok;
}

int fork_server_run(const fork_server *self, const char *const *words, int output,
                    int *wait_status) {
    text_list copies = {0};
    text_list_add_words(&copies, words);
    char *path = text_format("/proc/%d/fd/%d", getpid(), output);
    cJSON *request = must_have(cJSON_CreateObject());
    json_set_texts(request, "words", copies);
    json_set_text(request, "output", path);
    char *line = must_have(cJSON_PrintUnformatted(request));
    bool ok = dprintf(fileno(self->answers), "%s\n", line) > 0 && read_answer(self, wait_status);
    free(line);
    cJSON_Delete(request);
    free(path);
    return ok ? 0 : EPIPE;
}

void fork_server_stop(fork_server *self) {
    if (self->answers != NULL) {
        fclose(self->answers);
    }
    if (self->group.id > 0) {
        process_group_kill(&self->group);
    }
    if (self->process > 0) {
        process_wait(self->process);
    }
    *self = (fork_server){0};
}

static bool serve_request(const cJSON *request, command_starter *start, problem *error) {
    const char *path = json_text(request, "output");
    if (path == NULL) {
        return BAD_INPUT(error, "`%s` is for warpmark's own use", SERVER_COMMAND);
    }
    int output = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (output < 0) {
        return FILE_ERROR(error, "cannot write %s", path);
    }
    const char **words = NULL;
    size_t count = 0;
    const cJSON *word = NULL;
    cJSON_ArrayForEach(word, json_get(request, "words")) {
        *APPEND(words, count) = word->valuestring;
    }
    *APPEND(words, count) = NULL;
    pid_t process = 0;
    bool ok = start(words, output, &process, error);
    free((void *)words);
    close(output);
    return ok && (dprintf(STDIN_FILENO, "%d\n", process_wait(process)) > 0 ||
                  LACKING(error, "cannot answer: %s", strerror(errno)));
}

bool fork_server_serve(command_starter *start, problem *error) {
    if (send(STDIN_FILENO, "0\n", 2, 0) < 0) {
        return BAD_INPUT(error, "`%s` is for warpmark's own use", SERVER_COMMAND);
    }
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    while (ok && getline(&line, &capacity, stdin) > 0) {
        cJSON *request = cJSON_Parse(line);
        ok = serve_request(request, start, error);
        cJSON_Delete(request);
    }
    free(line);
    return ok;
}
