/* The facts of a case, of its kernels and of its phases. One row for each serves the CSV files, the
 * workers' messages and the comparison of two runs. */
#ifndef RESULTS_FIELDS_H
#define RESULTS_FIELDS_H

#include "results/field.h"

extern const field_table CASE_FIELDS;   /* of case_result */
extern const field_table KERNEL_FIELDS; /* of kernel_summary */
extern const field_table PHASE_FIELDS;  /* of phase_time */

#endif
