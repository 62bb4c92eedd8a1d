find_path(WARPMARK_CMOCKA_INCLUDE cmocka.h REQUIRED)
find_library(WARPMARK_CMOCKA_LIBRARY cmocka REQUIRED)

add_library(testing STATIC support/testing.c support/trials.c)
warpmark_own_code(testing)
target_include_directories(testing PUBLIC support)
target_include_directories(testing SYSTEM PUBLIC ${WARPMARK_CMOCKA_INCLUDE})
target_compile_definitions(testing PUBLIC SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(testing PUBLIC warpmark_objects ${WARPMARK_CMOCKA_LIBRARY})

# A benchmark program for the tests to run.
function(add_program source)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    warpmark_own_code(${name})
    target_link_libraries(${name} PRIVATE warpmark::warpmark ${ARGN})
endfunction()

# Each file of a folder is one test program, FOLDER_FILE, with the folder's name as its label.
function(add_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        set(name ${folder}_${name})
        add_executable(test_${name} ${source})
        warpmark_own_code(test_${name})
        target_link_libraries(test_${name} PRIVATE testing ${ARGN})
        add_test(NAME ${name} COMMAND test_${name})
        set_tests_properties(${name} PROPERTIES LABELS ${folder} SKIP_RETURN_CODE 77 TIMEOUT 600)
        if(folder STREQUAL "gpu")
            set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
        endif()
    endforeach()
endfunction()

add_program(programs/host_faults.c)
add_program(programs/features.c)
add_program(programs/paced.c)
add_program(programs/evolving.c)
add_program(programs/processes.c)
add_program(programs/tunable.c)

file(GLOB sources CONFIGURE_DEPENDS programs/checking/*.c)
add_executable(host_checks ${sources})
warpmark_own_code(host_checks)
target_link_libraries(host_checks PRIVATE warpmark::warpmark)

# Without Google Benchmark, the test that drives it is skipped.
enable_language(CXX)
add_program(programs/builder_suites.cpp)
add_program(programs/cpp_suites.cpp)
add_program(programs/cpp_tunable.cpp)

find_package(benchmark QUIET)
if(benchmark_FOUND)
    add_executable(paced_gbench programs/paced_gbench.cpp)
    target_compile_options(paced_gbench PRIVATE -Wall -Wextra $<$<BOOL:${WARPMARK_WERROR}>:-Werror>)
    target_link_libraries(paced_gbench PRIVATE benchmark::benchmark)
endif()

add_tests(unit warpmark_references)
add_tests(cli)
add_subdirectory(nvml)

# Every build compiles the fuzzers, and one with WARPMARK_FUZZ links them.
foreach(name axis history ptxas rules run)
    if(WARPMARK_FUZZ)
        add_executable(fuzz_${name} fuzz/${name}.c)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT fuzz/${name}.c)
    endif()
    warpmark_own_code(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE warpmark_objects)
endforeach()

if(WARPMARK_HAS_CUDA)
    add_library(unusable_driver MODULE programs/unusable_driver.c)
    set_target_properties(unusable_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unusable_driver)

    add_library(nvtx_listener MODULE programs/nvtx_listener.c)
    target_include_directories(nvtx_listener SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    set_target_properties(nvtx_listener PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

    add_library(gpu_library SHARED programs/gpu_library.cu)
    warpmark_own_code(gpu_library)
    add_program(programs/gpu_faults.cu gpu_library)
    add_program(programs/gpu_tunable.cu)

    file(GLOB variant_sources CONFIGURE_DEPENDS programs/variants/*.cu)
    add_executable(gpu_variants ${variant_sources})
    warpmark_own_code(gpu_variants)
    target_link_libraries(gpu_variants PRIVATE warpmark::warpmark)
    set_target_properties(gpu_variants PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

    find_file(WARPMARK_CUBLAS_HEADER cublas_v2.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
    if(WARPMARK_CUBLAS_HEADER AND TARGET CUDA::cublasLt)
        add_program(programs/gpu_products.c CUDA::cublasLt)
    endif()

    add_library(on_gpu STATIC support/on_gpu.c support/knn_search.c)
    warpmark_own_code(on_gpu)
    target_link_libraries(on_gpu PUBLIC testing warpmark_references)
    add_tests(gpu on_gpu)
    add_subdirectory(fake)

    # These need other programs, and are skipped without them. Some build a user's project.
    add_tests(tools)
    target_compile_definitions(testing PUBLIC NVCC="${CMAKE_CUDA_COMPILER}")
endif()
