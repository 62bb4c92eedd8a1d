/* The source lines where a case's warps spend their time, beside the reasons. */
#ifndef REPORT_HOT_LINES_H
#define REPORT_HOT_LINES_H

#include "report/table.h"
#include "results/counts.h"

/* The counts must have stall samples. */
text_table hot_lines_table(const case_counts *counts);

#endif
