#ifndef EXPLAIN_METRICS_H
#define EXPLAIN_METRICS_H
#include "results/counts.h"
text_list metric_names(void);
#endif
