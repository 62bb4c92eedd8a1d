/* One search for nearest neighbors, on the GPU and on the host. */
#ifndef TESTS_KNN_SEARCH_H
#define TESTS_KNN_SEARCH_H

#include "knn_host.h"
#include "on_gpu.h"

/* Gives the clouds random lengths, some of them under 3. */
void make_ragged(wmk_knn_job *host);

/* Solves the job, whose values are on the host. Returns it with its values on the device. */
wmk_knn_job solve_and_upload(wmk_knn_job *host);

void allocate_results(wmk_knn_job *device);

/* `what` starts the message of a failure. */
void assert_neighbors(const char *what, const wmk_knn_job *host, const wmk_knn_job *device);

#endif
