/* Writes a table of tuned configurations as a header for C and C++, which needs nothing of
 * warpmark. For each variant it has a struct, and a function that picks one by GPU and shape. */
#ifndef TUNE_TUNED_HEADER_H
#define TUNE_TUNED_HEADER_H

#include "tune/tuned_table.h"

void tuned_header_print(FILE *stream, const tuned_table *table);

#endif
