#include "tuner/compile_pool.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/interrupt.h"
#include "support/memory.h"
#include "support/process.h"

enum { POLL_MICROSECONDS = 1000, LOW_PRIORITY = 10 };

/* It yields to the worker, whose times depend on getting a core. */
static _Noreturn void compile_in_child(const compilation *wanted, int messages) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)!nice(LOW_PRIORITY);
    cubin_image code;
    problem failure;
    bool ok = compilation_run(wanted, &code, &failure);
    if (!ok) {
        dprintf(messages, "%s", failure.message);
    }
    _exit(ok ? EXIT_FINE : EXIT_BAD_CASE);
}

bool compile_pool_add(compile_pool *self, const parameter_choice *chosen, problem *error) {
    compile_task task = {*chosen, .deadline = countdown_start(self->timeout)};
    compilation wanted = self->model;
    wanted.chosen = *chosen;
    if (wanted.source != NULL && !compilation_is_cached(&wanted)) {
        task.messages = process_input("");
        task.process = task.messages >= 0 ? fork() : -1;
        if (task.process == 0) {
            compile_in_child(&wanted, task.messages);
        }
    }
    if (task.process < 0) {
        problem_set(error, EXIT_LACKING, "cannot start the compiler: %s", strerror(errno));
        close(task.messages);
        return false;
    }
    *APPEND(self->tasks, self->count) = task;
    return true;
}

static char *failure_of(const compile_task *task, int wait_status) {
    char message[sizeof(problem)] = "";
    if (pread(task->messages, message, sizeof message - 1, 0) > 0) {
        return text_copy(message);
    }
    char *end = process_describe_end(wait_status);
    char *failure = text_format("does not compile: the compiler %s", end);
    free(end);
    return failure;
}

static void end_process(compile_task *task, bool is_running) {
    if (is_running) {
        kill(task->process, SIGKILL);
        process_wait(task->process);
    }
    close(task->messages);
    task->process = 0;
}

static bool is_finished(const compile_pool *self, compile_task *task) {
    int wait_status = 0;
    if (task->process != 0 && waitpid(task->process, &wait_status, WNOHANG) != 0) {
        task->failure = wait_status != 0 ? failure_of(task, wait_status) : NULL;
        end_process(task, false);
    } else if (task->process != 0 && countdown_is_over(&task->deadline)) {
        task->failure = text_format("does not compile within the timeout of %g s", self->timeout);
        end_process(task, true);
    }
    return task->process == 0;
}

bool compile_pool_take(compile_pool *self, compile_task *finished) {
    for (; self->count > 0 && !interrupted(); usleep(POLL_MICROSECONDS)) {
        for (size_t i = 0; i < self->count; i++) {
            if (is_finished(self, &self->tasks[i])) {
                *finished = self->tasks[i];
                self->count--;
                memmove(self->tasks + i, self->tasks + i + 1, (self->count - i) * sizeof *finished);
                return true;
            }
        }
    }
    return false;
}

void compile_pool_free(compile_pool *self) {
    for (compile_task *task = self->tasks; task < self->tasks + self->count; task++) {
        if (task->process != 0) {
            end_process(task, true);
        }
        free(task->failure);
    }
    free(self->tasks);
}
