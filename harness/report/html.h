/* report.html: one file that needs no other, and no network. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "report/charts.h"

/* Takes in the charts that are drawn in FOLDER/charts. */
bool html_write(const run *self, const chart_list *drawn, const char *folder, problem *error);

#endif
