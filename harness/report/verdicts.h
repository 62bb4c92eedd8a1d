/* A judged comparison, in each output format. */
#ifndef REPORT_VERDICTS_H
#define REPORT_VERDICTS_H

#include <stdio.h>

#include "compare/comparison.h"
#include "report/charts/charts.h"
#include "support/number.h"

void verdicts_print_table(FILE *stream, const comparison *self);
void verdicts_print_json(FILE *stream, const comparison *self);
void verdicts_print_csv(FILE *stream, const comparison *self);
void verdicts_print_junit(FILE *stream, const comparison *self);

/* Short enough for a pull request comment, and therefore for a CI step summary. */
void verdicts_print_markdown(FILE *stream, const comparison *self);

/* These chart the ratios with their intervals, if any case has one, and the grid of case by
 * side. */
void add_ratio_chart(chart_list *charts, const comparison *self);
void add_heat_chart(chart_list *charts, const comparison *self);

/* Sets "ranked_causes", and the "cause", "file" and "line" of the first. */
void json_set_ranked_causes(cJSON *row, const match *each);

/* A score that ranks the matches when a chart has no room for all of them. */
double match_interest(const match *self);

/* ---- Captions that the formats share. The caller frees each. ---- */

/* Such as "FAIL: 24 cases: 1 slower, 23 same". */
char *verdicts_summary(const comparison *self);

/* Each side with its commit, and the GPU. It needs two sides. */
char *verdicts_subjects(const comparison *self);

/* The geometric means, the differences in the environment, and any warnings. */
text_list verdicts_remarks(const comparison *self);

/* For a chart that shows some of the cases. */
char *verdicts_caption(const comparison *self, const char *legend, size_t shown, size_t count);

/* Such as "slower +5.2%". */
label match_label(const match *self);

/* The name is the id, plus the side if there are several new ones. The heading adds the label. */
char *match_name(const comparison *whole, const match *self);
char *match_heading(const comparison *whole, const match *self);

/* A few words beside the verdict; may be empty. */
char *match_note(const match *self);

/* Whether it changed in a way that should be explained. */
bool match_is_notable(const match *self);

/* The ranked causes of its change, and then what differs in its calls; or a line saying that
 * nothing visible does. Empty unless both sides have a time. */
text_list match_causes(const match *self);

/* The command that measures it again. */
char *match_command(const comparison *whole, const match *self);

#endif
