#include "report/explain.h"

#include <math.h>
#include <stdlib.h>

#include "results/csv_file.h"
#include "results/summary.h"
#include "support/file.h"
#include "support/number.h"

/* Placement in memory alone moves a kernel's time by a few percent. */
static const double MIN_EXPLAINED_RATIO = 1.05;

typedef struct explained_pair {
    timed_case slower;
    timed_case faster;
    bool ties;
} explained_pair;

static bool has_gpu_time(const case_result *self) {
    return self != NULL && case_has_time(self) && self->runs_on == ON_GPU;
}

static timed_case timed(const run_info *info, const case_result *self) {
    return (timed_case){self, info, self->estimate.time.value};
}

/* NULL where no variant can be compared with it. */
static const case_result *reference_of(const run_info *info, case_span point) {
    const case_result *named =
        info->against != NULL ? span_find_variant(point, info->against) : NULL;
    return has_gpu_time(named) ? named : point_winner(point);
}

static bool find_pair(const run_info *info, case_span point, const case_result *self,
                      explained_pair *pair) {
    const case_result *other = reference_of(info, point);
    if (!has_gpu_time(self) || !has_gpu_time(other) || self == other ||
        self->metric != other->metric) {
        return false;
    }
    bool is_slower = self->estimate.time.value >= other->estimate.time.value;
    *pair = (explained_pair){timed(info, is_slower ? self : other),
                             timed(info, is_slower ? other : self)};
    interval ratio = estimate_ratio(&pair->slower.result->estimate, &pair->faster.result->estimate);
    pair->ties = ratio.value < MIN_EXPLAINED_RATIO || ratio.low <= 1;
    return true;
}

static void add_pair(text_list *lines, const explained_pair *pair) {
    const char *slower = pair->slower.result->variant;
    const char *faster = pair->faster.result->variant;
    double ratio = pair->slower.time_ns / pair->faster.time_ns;
    if (pair->ties) {
        const char *doubt =
            ratio < MIN_EXPLAINED_RATIO ? "" : ", but the rounds vary too much to tell; add rounds";
        text_list_take(lines, text_format("%s ties with %s (%s)%s.", slower, faster,
                                          change_label(ratio).text, doubt));
        return;
    }
    text_list_take(lines,
                   text_format("%s takes %sx the time of %s, %s more:", slower,
                               number_label(ratio).text, faster,
                               time_label(pair->slower.time_ns - pair->faster.time_ns).text));
    cause_list causes = find_causes(pair->slower, pair->faster);
    for (size_t i = 0; i < causes.count; i++) {
        char *text = cause_text(&causes.items[i]);
        text_list_take(lines, text_format("  %zu. %s", i + 1, text));
        free(text);
    }
    char *rest = unexplained_text(pair->slower, pair->faster, &causes);
    if (rest != NULL || causes.count == 0) {
        text_list_take(
            lines,
            text_format("  %s",
                        rest != NULL
                            ? rest
                            : "its calls were not traced by CUPTI, so nothing is known of them."));
    }
    free(rest);
}

text_list explain_case(const run_info *info, case_span point, const case_result *self) {
    text_list lines = {0};
    explained_pair pair;
    bool is_compared = find_pair(info, point, self, &pair);
    if (is_compared) {
        add_pair(&lines, &pair);
    }
    char *bound = has_gpu_time(self) && (!is_compared || self == point_winner(point))
                      ? bound_text(timed(info, self))
                      : NULL;
    if (bound != NULL) {
        text_list_take(&lines, text_format("%s is %s", self->variant, bound));
    }
    free(bound);
    return lines;
}

text_list explain_point(const run_info *info, case_span point) {
    text_list lines = {0};
    const case_result *reference = reference_of(info, point);
    for (size_t i = 0; i <= point.count; i++) {
        const case_result *each = i < point.count ? point.items[i] : reference;
        if (each != NULL && (each == reference) == (i == point.count)) {
            text_list own = explain_case(info, point, each);
            text_list_add_all(&lines, &own);
            text_list_free(&own);
        }
    }
    return lines;
}

bool run_explain_against(run *self, const char *variant, problem *error) {
    text_list names = span_variant_names(self->cases);
    size_t index = 0;
    bool ok = name_find(&names, "variant", variant, &index, error) || WITHIN(error, "--against");
    text_replace(&self->info.against, ok ? variant : NULL);
    text_list_free(&names);
    return ok;
}

static void write_causes(FILE *stream, const explained_pair *pair) {
    cause_list causes = find_causes(pair->slower, pair->faster);
    for (const cause *each = causes.items; each < causes.items + causes.count; each++) {
        char *text = cause_text(each);
        csv_put(stream, true, pair->slower.result->id);
        csv_put(stream, false, pair->faster.result->id);
        fprintf(stream, ",%td,%s", each - causes.items + 1, cause_name(each->kind));
        csv_put(stream, false, each->at != NULL ? each->at->file : "");
        fprintf(stream, each->at != NULL ? ",%.0f" : ",", each->at != NULL ? each->at->line : 0);
        csv_put(stream, false, text);
        fputc('\n', stream);
        free(text);
    }
}

bool run_save_causes(const run *self, const char *folder, problem *error) {
    atomic_file file;
    if (!folder_make(folder, error) || !atomic_file_open(&file, folder, "causes.csv", error)) {
        return false;
    }
    fputs("case,against,rank,cause,file,line,text\n", file.stream);
    for (case_span rest = self->cases, point; span_take_point(&rest, &point);) {
        for (size_t i = 0; i < point.count; i++) {
            explained_pair pair;
            if (find_pair(&self->info, point, point.items[i], &pair) && !pair.ties) {
                write_causes(file.stream, &pair);
            }
        }
    }
    return atomic_files_commit(&file, 1, error);
}
