#include "explain/metrics.h"
text_list metric_names(void) {
    return text_split("gpu__time_duration.sum,nope__x.sum", ",");
}
