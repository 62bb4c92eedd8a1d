# The KNN kernels and their tests, compiled for the CPU. It tests their logic, and says nothing of
# their speed, or of races that the barriers do not decide.
set(kernels ${PROJECT_SOURCE_DIR}/kernels)
set(rewritten ${CMAKE_CURRENT_BINARY_DIR}/kernels)
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${kernels} ${kernels}/knn/*.cu ${kernels}/knn/*.cuh)
list(REMOVE_ITEM names knn/mma.cuh)
set(sources)
foreach(name ${names})
    string(REGEX REPLACE "\\.cu$" ".cpp" target ${rewritten}/${name})
    add_custom_command(OUTPUT ${target} DEPENDS ${kernels}/${name} rewrite.cmake VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DSOURCE=${kernels}/${name} -DTARGET=${target}
                               -P ${CMAKE_CURRENT_SOURCE_DIR}/rewrite.cmake)
    list(APPEND sources ${target})
endforeach()

# AddressSanitizer cannot follow the switches between stacks in threads.cpp.
set(checks $<$<BOOL:${WARPMARK_SANITIZE}>:-fsanitize=address>)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-include;device.hpp;${checks}")

add_library(emulator STATIC ${sources} runtime.cpp threads.cpp ../support/on_gpu.c
            ../support/knn_search.c)
warpmark_own_code(emulator)
target_include_directories(emulator BEFORE PUBLIC include PRIVATE . ${rewritten})
target_link_libraries(emulator PUBLIC testing warpmark_references)
target_compile_features(emulator PRIVATE cxx_std_17)
target_compile_options(emulator PRIVATE -O1 -g1 -UWARPMARK_HOST_ONLY)

foreach(name knn knn_filter knn_tree)
    add_executable(test_emulated_${name} ../gpu/kernels_${name}.c)
    warpmark_own_code(test_emulated_${name})
    target_compile_options(test_emulated_${name} PRIVATE -UWARPMARK_HOST_ONLY)
    target_link_libraries(test_emulated_${name} PRIVATE emulator)
    add_test(NAME emulated_${name} COMMAND test_emulated_${name})
    set_tests_properties(emulated_${name} PROPERTIES LABELS emulated TIMEOUT 600
                         ENVIRONMENT WARPMARK_SKIP_TESTS=large_*)
endforeach()

# With an H100's number of SMs, each tile of points is a split of its own.
add_test(NAME emulated_knn_filter_splits COMMAND test_emulated_knn_filter)
set_tests_properties(emulated_knn_filter_splits PROPERTIES LABELS emulated TIMEOUT 600
                     ENVIRONMENT WARPMARK_EMULATED_SMS=132)
