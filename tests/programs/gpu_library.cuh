#ifndef TESTS_GPU_LIBRARY_H
#define TESTS_GPU_LIBRARY_H

#include <cstddef>

void library_launch(const float *x, float *y, size_t n, unsigned blocks,
                    struct CUstream_st *stream);
bool library_allocate(size_t bytes);

#endif
