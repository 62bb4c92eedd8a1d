/* Everything of a run that is for looking at: charts/ and report.html. */
#ifndef REPORT_PICTURES_H
#define REPORT_PICTURES_H

#include "results/run.h"

/* Where only the charts fail, the page is still written, without them. */
bool pictures_write(const run *self, const char *folder, bool png, problem *error);

#endif
