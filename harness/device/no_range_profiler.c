/* What a build with a CUPTI from before the range profiler has in place of it and of SASS metrics.
 */
#include "device/counting.h"

bool sass_metrics_start(problem *error) {
    return LACKING(error, "the CUPTI that warpmark was built with has no range profiler; build it "
                          "with CUDA 12.6 update 2 or later");
}

bool range_profiler_start(const text_list *optional, const text_list *required, problem *error) {
    (void)optional;
    (void)required;
    return sass_metrics_start(error);
}
