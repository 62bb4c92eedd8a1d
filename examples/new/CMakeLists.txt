cmake_minimum_required(VERSION 3.22)
project(bench LANGUAGES C)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

find_package(warpmark REQUIRED)
enable_language(CXX CUDA)
set(CMAKE_CUDA_STANDARD 17)

warpmark_add_benchmark(bench scale.cu)
