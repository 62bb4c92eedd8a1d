warpmark_add_benchmark(example_suites new/scale.cu allocation.cu block_sizes.cu half.cu sort.cu
                       types.cu)
warpmark_own_code(example_suites)

warpmark_add_benchmark(example_c new/scale_c.cu)
warpmark_own_code(example_c)

# It builds without NVRTC, which it loads when it runs.
warpmark_add_benchmark(example_nvrtc nvrtc/matmul.cpp)
warpmark_own_code(example_nvrtc)

# A small toolkit has no cuBLAS, and CMake may then find that of another.
find_file(WARPMARK_CUBLAS_HEADER cublas_v2.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(WARPMARK_CUBLAS_HEADER AND TARGET CUDA::cublas)
    warpmark_add_benchmark(example_cublas cublas.c)
    warpmark_own_code(example_cublas)
    target_link_libraries(example_cublas PRIVATE CUDA::cublas)
endif()
