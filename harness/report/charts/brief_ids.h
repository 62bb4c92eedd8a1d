/* Ids as a chart's labels. A long id is cut in the middle, where its telling axes may be, so the
 * axes that tell nothing go first. */
#ifndef REPORT_CHARTS_BRIEF_IDS_H
#define REPORT_CHARTS_BRIEF_IDS_H

#include "support/text.h"

/* The parts of `id` between slashes, each NAME=VALUE, that all ids of its suite among `ids` have.
 * None if that would be all its axes. */
text_list shared_axes(const text_list *ids, const char *id);

/* Each id without those, with `separator` for each slash but a leading one. Frees the ids. */
text_list brief_ids(text_list ids, const char *separator);

#endif
