#include <dirent.h>
#include <libgen.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "driver/program.h"
#include "project_files.h"
#include "support/file.h"
#include "support/git.h"
#include "support/memory.h"

#define CMAKE_CHARACTERS "\\\"$;"

/* The lines of the template that say where the library comes from. */
static const char FINDING[] = "find_package(warpmark REQUIRED)\n";

/* The CMake package folder of this program's build or installation, or NULL. The caller frees
 * it. */
static char *package_nearby(void) {
    const char *program = NULL;
    problem unused;
    char *folder = file_folder(this_program->find_file(&program, &unused) ? program : "/");
    text_list found =
        files_matching(folder, "{.,../lib*/{.,*}/cmake/warpmark}/warpmark-config.cmake");
    char *package = found.count > 0 ? realpath(dirname(found.items[0]), NULL) : NULL;
    text_list_free(&found);
    free(folder);
    return package;
}

static char *finding_lines(void) {
    char *package = package_nearby();
    if (package == NULL) {
        return text_copy(FINDING);
    }
    char *hint = text_escape(package, CMAKE_CHARACTERS);
    char *lines = text_format("find_package(warpmark REQUIRED HINTS \"%s\")\n", hint);
    free(hint);
    free(package);
    return lines;
}

/* FetchContent lines that pin the repository's current commit. NULL if git cannot read it. */
static char *fetching_lines(const char *from) {
    char *url = file_exists(from, ".") ? realpath(from, NULL) : text_copy(from);
    char *head = git_first_line(NULL, GIT_WORDS("ls-remote", "--", must_have(url), "HEAD"));
    char *escaped = text_escape(url, CMAKE_CHARACTERS);
    char *lines = head == NULL ? NULL
                               : text_format("include(FetchContent)\n"
                                             "FetchContent_Declare(warpmark GIT_REPOSITORY \"%s\"\n"
                                             "                     GIT_TAG %.*s)\n"
                                             "FetchContent_MakeAvailable(warpmark)\n",
                                             escaped, (int)strspn(head, "0123456789abcdef"), head);
    free(escaped);
    free(head);
    free(url);
    return lines;
}

static bool write_file(const char *project, const char *subfolder, const char *name,
                       const char *text, problem *error) {
    char *folder = text_format("%s/%s", project, subfolder);
    bool ok = folder_make(folder, error) && file_write(folder, name, text, error);
    free(folder);
    return ok;
}

static bool write_project(const char *folder, const char *library, const char *source,
                          problem *error) {
    const char *place = must_have(strstr(NEW_CMAKE, FINDING));
    char *cmake = text_format("%.*s%s%s", (int)(place - NEW_CMAKE), NEW_CMAKE, library,
                              place + strlen(FINDING));
    const char *const files[][3] = {
        {".", "CMakeLists.txt", cmake},
        {".", "scale.cu", source},
        {".", ".gitignore", "/build/\n/results/local/\n"},
        {".github/workflows", "performance.yml", NEW_WORKFLOW},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < LENGTH(files); i++) {
        ok = write_file(folder, files[i][0], files[i][1], files[i][2], error);
    }
    free(cmake);
    return ok;
}

/* Ignores .git, so a folder counts as empty after a fresh `git init`. */
static bool holds_files(const char *path) {
    DIR *folder = opendir(path);
    bool any = false;
    for (const struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
        const char *name = entry->d_name;
        any |= !text_equal(name, ".") && !text_equal(name, "..") && !text_equal(name, ".git");
    }
    if (folder != NULL) {
        closedir(folder);
    }
    return any;
}

static bool write_cuda_project(const char *folder, const request *asked, const char *source,
                               problem *error) {
    char *library = asked->from != NULL ? fetching_lines(asked->from) : finding_lines();
    bool ok = (library != NULL ||
               BAD_INPUT(error, "--from: git cannot read a repository at %s", asked->from)) &&
              folder_make(folder, error) && write_project(folder, library, source, error);
    free(library);
    return ok;
}

static bool write_python_project(const char *folder, const request *asked, problem *error) {
    return (asked->from == NULL ||
            BAD_INPUT(error, "--from is not for Python, where pip installs warpmark")) &&
           write_file(folder, ".", "bench.py", NEW_SCRIPT, error) &&
           write_file(folder, ".", ".gitignore", "/results/local/\n__pycache__/\n", error);
}

static bool new_project(const catalog *suites, const request *asked, exit_status *status,
                        problem *error) {
    (void)suites;
    *status = EXIT_FINE;
    if (asked->operands.count != 1 || *asked->operands.items[0] == '\0') {
        return BAD_INPUT(error, "name one folder for the project");
    }
    static const char *const LANGUAGES[] = {"c++", "c", "python", NULL};
    static const char *const SOURCES[] = {NEW_SUITE, NEW_C_SUITE};
    size_t language = 0;
    if (asked->python && asked->language != NULL && !text_equal(asked->language, "python")) {
        return BAD_INPUT(error, "--python contradicts --language %s", asked->language);
    }
    if (!option_choose("--language", asked->python ? "python" : asked->language, LANGUAGES,
                       &language, error)) {
        return false;
    }
    const char *folder = asked->operands.items[0];
    if (holds_files(folder)) {
        return BAD_INPUT(error, "%s is not empty; choose another folder", folder);
    }
    bool in_python = language == LENGTH(SOURCES);
    bool ok = in_python ? write_python_project(folder, asked, error)
                        : write_cuda_project(folder, asked, SOURCES[language], error);
    if (ok) {
        char *quoted = text_for_shell(folder);
        printf(
            in_python
                ? "Wrote a script with one suite, bench.py, which needs PyTorch. To run it:\n\n    "
                  "cd %s\n    python "
                  "bench.py run\n"
                : "Wrote a project with one suite, scale.cu. To build and run it:\n\n"
                  "    cd %s\n    cmake -B build\n    cmake --build build\n    build/bench run\n",
            quoted);
        free(quoted);
    }
    return ok;
}

static const option OPTIONS[] = {
    {"--language", "c++|c|python", OPTION_TEXT, offsetof(request, language),
     "write the suite with warpmark.hpp (default), with warpmark.h, or as a script"},
    {"--python", NULL, OPTION_FLAG, offsetof(request, python), "the same as --language python"},
    {"--from", "URL", OPTION_TEXT, offsetof(request, from),
     "take warpmark from this git repository, not from this machine"},
    {0},
};

const command NEW_COMMAND = {
    "new",
    "DIR",
    "write a benchmark project to start from",
    "Writes a CMake project whose program, `bench`, has one checked suite, and a GitHub workflow\n"
    "that compares each pull request with its base. In Python it writes a script, bench.py.\n"
    "DIR must be new or empty.",
    {OPTIONS},
    new_project,
};
