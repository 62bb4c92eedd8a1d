/* Notices a profiler round this process. CUPTI fails under one, and the gate could block it. */
#ifndef DEVICE_PROFILER_H
#define DEVICE_PROFILER_H

#define SANITIZER_NAME "compute-sanitizer"

/* The tool's name, or NULL. */
const char *profiler_name(void);

/* From now on, acts as under a tool of this name if there is none: a debugger leaves no sign. */
void profiler_assume(const char *name);

#endif
