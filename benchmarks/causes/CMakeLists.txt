# Pairs of variants whose difference in time has a known cause, which expected.csv gives.
add_executable(bench_causes arithmetic.cu branches.cu filters.cu grids.cu host_calls.cu
                            matmul.cu matrix_vector.cu partitions.cu reductions.cu streaming.cu
                            transpose.cu)
target_sources(bench_causes PRIVATE held_out/images.cu held_out/language_models.cu
                                    held_out/pipelines.cu held_out/retrieval.cu
                                    held_out/signals.cu held_out/simulations.cu)
warpmark_own_code(bench_causes)
target_compile_options(bench_causes PRIVATE -lineinfo)
target_link_libraries(bench_causes PRIVATE warpmark::warpmark)
