# The fake GPU (gpu/), the harness linked against it with some suites (program/), and the tests that
# run that program (here). gpu/fake.h says how it behaves.

# The libraries have the real ones' names, in a folder that only fake_gpu searches.
function(add_fake_library target name version)
    add_library(${target} SHARED ${ARGN})
    warpmark_own_code(${target})
    # Coverage builds are not optimized, and every run generates and copies megabytes.
    target_compile_options(${target} PRIVATE -O2)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/libraries)
endfunction()

add_library(fake_headers INTERFACE)
target_include_directories(fake_headers INTERFACE gpu program ${PROJECT_SOURCE_DIR}/harness
                           ${PROJECT_SOURCE_DIR}/harness/include)
target_include_directories(fake_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS}
                           ${WARPMARK_CUPTI_INCLUDE})

file(GLOB sources CONFIGURE_DEPENDS gpu/*.c)
list(FILTER sources EXCLUDE REGEX "/(cupti|nvml)\\.c$")
add_fake_library(fake_cuda cuda 1 ${sources})
target_link_libraries(fake_cuda PUBLIC fake_headers m)

file(GLOB sources CONFIGURE_DEPENDS gpu/counting/*.c)
list(FILTER sources EXCLUDE REGEX "/nvperf_host\\.c$")
if(EXISTS ${WARPMARK_CUPTI_INCLUDE}/cupti_range_profiler.h)
    target_compile_definitions(fake_headers INTERFACE HAS_RANGE_PROFILER=1)
else()
    target_compile_definitions(fake_headers INTERFACE HAS_RANGE_PROFILER=0)
    list(FILTER sources EXCLUDE REGEX "/(profiler_host|range_profiler|sass_metrics)\\.c$")
endif()
add_fake_library(fake_cupti cupti ${CUDAToolkit_VERSION_MAJOR} gpu/cupti.c ${sources})
target_include_directories(fake_cupti PRIVATE ${PROJECT_SOURCE_DIR}/harness/device/c_headers)
target_link_libraries(fake_cupti PRIVATE fake_cuda)
add_fake_library(fake_nvperf nvperf_host 1 gpu/counting/nvperf_host.c)
target_link_libraries(fake_nvperf PRIVATE fake_cuda)
add_fake_library(fake_nvml nvidia-ml 1 gpu/nvml.c)
target_link_libraries(fake_nvml PRIVATE fake_cuda)
add_library(fake_nvrtc MODULE nvrtc/nvrtc.c)
warpmark_own_code(fake_nvrtc)
set_target_properties(fake_nvrtc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS program/*.c program/*.cpp)
add_executable(fake_gpu ${sources} ${PROJECT_SOURCE_DIR}/harness/main.c
               $<TARGET_OBJECTS:warpmark_objects>)
warpmark_own_code(fake_gpu)
target_link_libraries(fake_gpu PRIVATE fake_cuda warpmark::cjson warpmark::csv stdc++
                      ${CMAKE_DL_LIBS} pthread)
# An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, where the real libraries may be.
target_link_options(fake_gpu PRIVATE LINKER:--wrap=clock_gettime LINKER:--disable-new-dtags
                    LINKER:--wrap=dlopen LINKER:--wrap=dlsym)
add_dependencies(fake_gpu fake_cupti fake_nvml fake_nvperf fake_nvrtc)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(test_fake_${name} ${source})
    warpmark_own_code(test_fake_${name})
    target_link_libraries(test_fake_${name} PRIVATE testing fake_headers)
    add_dependencies(test_fake_${name} fake_gpu nvtx_listener)
    add_test(NAME fake_${name} COMMAND test_fake_${name})
    set_tests_properties(fake_${name} PROPERTIES LABELS fake SKIP_RETURN_CODE 77 TIMEOUT 600
                         ENVIRONMENT_MODIFICATION WARPMARK_CUPTI=unset:)
endforeach()

# Every build compiles what scripts/coverage links.
add_library(coverage_exit OBJECT coverage/exit.c)
warpmark_own_code(coverage_exit)
