warpmark_add_benchmark(example_suites new/scale.cu allocation.cu half.cu sort.cu)
warpmark_own_code(example_suites)

# A small toolkit has no cuBLAS.
if(TARGET CUDA::cublas)
    warpmark_add_benchmark(example_cublas cublas.c)
    warpmark_own_code(example_cublas)
    target_link_libraries(example_cublas PRIVATE CUDA::cublas)
endif()
