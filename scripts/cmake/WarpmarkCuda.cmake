# Finds the CUDA toolkit and chooses the architecture. Sets WARPMARK_HAS_CUDA.
include(CheckLanguage)

set(WARPMARK_HAS_CUDA OFF)
if(WARPMARK_CUDA)
    check_language(CUDA)
endif()
if(NOT WARPMARK_CUDA OR NOT CMAKE_CUDA_COMPILER)
    message(STATUS "warpmark: building without CUDA, so only host variants will run")
    return()
endif()
set(WARPMARK_HAS_CUDA ON)

# With no GPU to ask, it builds for the H100, and adds portable code that the driver compiles for
# any other card from Turing on.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET RESULT_VARIABLE failed)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${capabilities}")
    string(REPLACE "." "" present "${present}")
    list(REMOVE_DUPLICATES present)
    if(failed OR NOT present)
        set(present "75-virtual;90-real")
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${present}" CACHE STRING "The GPUs to build for")
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CXX CUDA)
find_package(CUDAToolkit 12.0 REQUIRED)
message(STATUS "warpmark: CUDA ${CUDAToolkit_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")

find_path(WARPMARK_CUDA_INCLUDE cuda_runtime_api.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
set(cupti_places ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_BIN_DIR}/..
                 ${CUDAToolkit_BIN_DIR}/../extras/CUPTI)
find_path(WARPMARK_CUPTI_INCLUDE cupti.h HINTS ${cupti_places} PATH_SUFFIXES include REQUIRED)
find_library(WARPMARK_CUPTI_LIBRARY NAMES libcupti.so.${CUDAToolkit_VERSION_MAJOR} cupti
             HINTS ${cupti_places} PATH_SUFFIXES lib64 lib REQUIRED)
