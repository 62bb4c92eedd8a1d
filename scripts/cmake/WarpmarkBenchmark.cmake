# What a benchmark project needs of CMake. It is installed with the package.

# warpmark_add_benchmark(NAME SOURCE...) makes a program of some suites. Its runs record the
# compilers, flags and toolkit of the calling project, which may differ from the library's.
function(warpmark_add_benchmark name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE warpmark::warpmark)
    warpmark_record_build(${name})
    warpmark_suit_bundle(${name})
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        message(WARNING "${name} is built without optimization; set CMAKE_BUILD_TYPE to Release")
    endif()
endfunction()

# ---- The rest is for warpmark's own use. ----

# With no GPU to ask, it builds for the H100, and adds portable code that the driver compiles for
# any other card from Turing on.
function(warpmark_choose_architectures)
    if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
        return()
    endif()
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET RESULT_VARIABLE failed)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${capabilities}")
    string(REPLACE "." "" present "${present}")
    list(REMOVE_DUPLICATES present)
    if(failed OR NOT present)
        set(present "75-virtual;90-real")
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${present}" CACHE STRING "The GPUs to build for")
endfunction()

macro(warpmark_enable_cuda)
    warpmark_choose_architectures()
    enable_language(CXX CUDA)
    find_package(CUDAToolkit 12.0 REQUIRED)
endmacro()

function(warpmark_cupti_places result)
    set(toolkit ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT})
    list(TRANSFORM CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES APPEND /.. OUTPUT_VARIABLE targets)
    set(${result} ${targets} ${toolkit} ${toolkit}/extras/CUPTI ${CUDAToolkit_LIBRARY_DIR} PARENT_SCOPE)
endfunction()

# Makes the targets warpmark::cjson and warpmark::csv, of the libraries that it finds.
function(warpmark_find_libraries)
    foreach(name cjson csv)
        string(TOUPPER WARPMARK_${name}_LIBRARY path)
        find_library(${path} ${name} ${ARGN})
        if(${path} AND NOT TARGET warpmark::${name})
            add_library(warpmark::${name} UNKNOWN IMPORTED GLOBAL)
            set_target_properties(warpmark::${name} PROPERTIES IMPORTED_LOCATION ${${path}})
        endif()
    endforeach()
endfunction()

# Looks for libraries where scripts/bundle puts them.
function(warpmark_suit_bundle target)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH $ORIGIN/lib)
endfunction()

function(warpmark_record_build target)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    set(cupti libcupti.so)
    set(extension c)
    foreach(language C CUDA)
        set(${language}_compiler "")
        set(${language}_flags "")
        if(CMAKE_${language}_COMPILER_LOADED)
            set(${language}_compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
            string(STRIP "${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}}" flags)
            string(REGEX REPLACE "([\\\"])" "\\\\\\1" ${language}_flags "${flags}")
        endif()
    endforeach()
    set(architectures "")
    set(toolkit "")
    if(CMAKE_CUDA_COMPILER_LOADED)
        set(extension cu)
        set(architectures "${CMAKE_CUDA_ARCHITECTURES}")
        set(toolkit ${CMAKE_CUDA_COMPILER_VERSION})
        string(REGEX MATCH "[0-9]+" major ${toolkit})
        warpmark_cupti_places(places)
        find_library(WARPMARK_CUPTI_LIBRARY NAMES libcupti.so.${major} cupti HINTS ${places}
                     PATH_SUFFIXES lib64 lib)
        if(WARPMARK_CUPTI_LIBRARY)
            set(cupti ${WARPMARK_CUPTI_LIBRARY})
        endif()
    elseif(TARGET warpmark::warpmark)
        # A project with no CUDA code of its own goes by the library's record.
        return()
    endif()
    set(record ${CMAKE_CURRENT_BINARY_DIR}/${target}_built.${extension})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/built.c.in ${record} @ONLY)
    target_sources(${target} PRIVATE ${record})
endfunction()
