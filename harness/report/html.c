#include "report/html.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "page_style.h"
#include "report/explain.h"
#include "report/markup.h"
#include "report/race_table.h"
#include "report/wording.h"
#include "support/file.h"
#include "support/text_file.h"

static const char *const CELL_CLASSES[] = {"plain", "winner", "tied", "failed"};
static const char *const CELL_MARKS[] = {"", " *", " ~", ""};

/* `tag` may go on with attributes. */
static void put_element(FILE *page, const char *tag, const char *text) {
    fprintf(page, "<%s>", tag);
    put_xml(page, text);
    fprintf(page, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

static void put_elements(FILE *page, const char *tag, const text_list *texts) {
    for (size_t i = 0; i < texts->count; i++) {
        put_element(page, tag, texts->items[i]);
    }
}

static void put_table(FILE *page, const race_table *table) {
    fputs("<div class=\"scroll\"><table class=\"race\">\n", page);
    for (size_t row = 0; row < table->rows; row++) {
        const char *tag = row == 0 ? "th" : "td";
        fputs("<tr>", page);
        for (size_t column = 0; column < table->columns; column++) {
            const table_cell *cell = &table->cells[row * table->columns + column];
            fprintf(page, "<%s class=\"%s\">", tag, CELL_CLASSES[cell->kind]);
            put_xml(page, cell->text);
            fputs(CELL_MARKS[cell->kind], page);
            if (cell->detail != NULL) {
                put_element(page, "small", cell->detail);
            }
            fprintf(page, "</%s>", tag);
        }
        fputs("</tr>\n", page);
    }
    fputs("</table></div>\n", page);
    put_elements(page, "p class=\"note\"", &table->notes);
}

static void put_explanations(FILE *page, case_span suite) {
    bool any = false;
    for (case_span point; span_take_point(&suite, &point);) {
        text_list lines = explain_point(point);
        if (lines.count > 0) {
            fputs(any ? "" : "<details><summary>What differs between the variants</summary><dl>\n",
                  page);
            char *caption = point_caption(point.items[0], NULL);
            put_element(page, "dt", caption);
            put_elements(page, "dd", &lines);
            free(caption);
            any = true;
        }
        text_list_free(&lines);
    }
    fputs(any ? "</dl></details>\n" : "", page);
}

/* As an image, a chart can run no script, and its ids cannot clash with another's. */
static bool put_chart(FILE *page, const chart *drawn, const char *folder, problem *error) {
    char *path = text_format("%s/charts/%s.svg", folder, drawn->name);
    char *picture = NULL;
    bool ok = file_read(path, &picture, error);
    if (ok) {
        fprintf(page, "<img alt=\"chart %s\" src=\"data:image/svg+xml,", drawn->name);
        for (const unsigned char *at = (unsigned char *)picture; *at != '\0'; at++) {
            bool plain = isprint(*at) && strchr("%#\"&<>", *at) == NULL;
            fprintf(page, plain ? "%c" : "%%%02X", *at);
        }
        fputs("\">\n", page);
    }
    free(picture);
    free(path);
    return ok;
}

/* Gives a row to each number, text and truth value, down through objects. */
static void put_fact(FILE *page, const char *group, const cJSON *fact) {
    char *value =
        cJSON_IsBool(fact) ? text_copy(cJSON_IsTrue(fact) ? "yes" : "no") : json_scalar_text(fact);
    if (value != NULL) {
        char *name = text_format("%s%s%s", group, *group != '\0' ? "." : "", fact->string);
        fputs("<tr>", page);
        put_element(page, "th", name);
        put_element(page, "td", value);
        fputs("</tr>\n", page);
        free(name);
    }
    free(value);
}

static void put_environment(FILE *page, const cJSON *info) {
    fputs("<h2>Environment</h2>\n<table class=\"facts\">\n", page);
    const cJSON *member = NULL;
    cJSON_ArrayForEach(member, info) {
        put_fact(page, "", member);
        const cJSON *group = cJSON_IsObject(member) ? member : NULL;
        const cJSON *inner = NULL;
        cJSON_ArrayForEach(inner, group) {
            put_fact(page, member->string, inner);
        }
    }
    fputs("</table>\n", page);
}

static void put_opening(FILE *page, const run *self) {
    fprintf(page,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>warpmark report</title>\n<style>\n%s</style>\n</head>\n<body>\n"
            "<h1>warpmark report</h1>\n",
            PAGE_STYLE);
    char *summary = status_summary(self);
    put_element(page, "p", summary);
    free(summary);
    text_list cautions = run_cautions(self);
    put_elements(page, "p class=\"caution\"", &cautions);
    text_list_free(&cautions);
    fputs("<nav>", page);
    size_t number = 0;
    for (case_span rest = self->cases, suite; span_take_suite(&rest, &suite);) {
        char *link = text_format("a href=\"#suite-%zu\"", ++number);
        put_element(page, link, suite.items[0]->suite);
        free(link);
    }
    fputs("</nav>\n", page);
    put_element(page, "p class=\"note\"", RACE_TABLE_LEGEND);
}

static void put_suite(FILE *page, const run *self, case_span suite) {
    race_table table = race_table_of(self, suite);
    put_element(page, "h2", table.title);
    put_element(page, "p class=\"caption\"", table.caption);
    put_table(page, &table);
    race_table_free(&table);
    put_explanations(page, suite);
}

bool html_write(const run *self, const chart_list *drawn, const char *folder, problem *error) {
    draft file;
    if (!draft_begin(&file, folder, "report.html", error)) {
        return false;
    }
    put_opening(file.stream, self);
    size_t number = 0;
    size_t next = 0;
    for (case_span rest = self->cases, suite; span_take_suite(&rest, &suite);) {
        fprintf(file.stream, "<section id=\"suite-%zu\">\n", ++number);
        put_suite(file.stream, self, suite);
        for (; next < drawn->count && text_equal(drawn->items[next].suite, suite.items[0]->suite);
             next++) {
            if (!put_chart(file.stream, &drawn->items[next], folder, error)) {
                drafts_abandon(&file, 1);
                return false;
            }
        }
        fputs("</section>\n", file.stream);
    }
    if (self->info != NULL) {
        put_environment(file.stream, self->info);
    }
    fputs("</body>\n</html>\n", file.stream);
    return drafts_finish(&file, 1, error);
}
