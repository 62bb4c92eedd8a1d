enable_language(CXX)
find_path(WARPMARK_CJSON_INCLUDE cjson/cJSON.h REQUIRED)
find_path(WARPMARK_CSV_INCLUDE csv.h REQUIRED)
warpmark_find_libraries(REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
     support/*.c cubin/*.c stats/*.c core/*.c results/*.c history/*.c explain/*.c compare/*.c
     report/*.c report/charts/*.c report/page/*.c worker/*.c driver/*.c ab/*.c bisect/*.c nsight/*.c tune/*.c
     tuner/*.c cli/*.c python/*.c)
set(libraries warpmark::cjson warpmark::csv stdc++ m ${CMAKE_DL_LIBS} pthread)

# Unit tests link these objects, whose names are all still visible.
add_library(warpmark_objects OBJECT ${sources} worker/exceptions.cpp device/modules.c
            device/flops_kernel.c device/monitor.c device/nvrtc.c device/profiler.c)
warpmark_own_code(warpmark_objects)
set_target_properties(warpmark_objects PROPERTIES C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
# A step may throw through the C frames that called it.
target_compile_options(warpmark_objects PRIVATE -fexceptions)
target_include_directories(warpmark_objects PUBLIC . include)
target_include_directories(warpmark_objects SYSTEM PUBLIC ${WARPMARK_CJSON_INCLUDE} ${WARPMARK_CSV_INCLUDE})

# Members of the library by themselves. A program may bring its own record of its build.
add_library(warpmark_parts STATIC)
warpmark_own_code(warpmark_parts)
warpmark_record_build(warpmark_parts)
target_include_directories(warpmark_parts PRIVATE . include)

set(plots ${PROJECT_SOURCE_DIR}/plots)
warpmark_embed(warpmark_objects plots.h
               PLOT_STYLE ${plots}/style.gp PLOT_SWEEP ${plots}/sweep.gp PLOT_POINTS ${plots}/points.gp
               PLOT_ROOFLINE ${plots}/roofline.gp PLOT_PHASES ${plots}/phases.gp
               PLOT_VERDICTS ${plots}/verdicts.gp PLOT_HEAT ${plots}/heat.gp PLOT_TREND ${plots}/trend.gp
               PLOT_TUNING ${plots}/tuning.gp)
set(project ${PROJECT_SOURCE_DIR}/examples/new)
warpmark_embed(warpmark_objects project_files.h NEW_CMAKE ${project}/CMakeLists.txt
               NEW_SUITE ${project}/scale.cu NEW_C_SUITE ${project}/scale_c.cu
               NEW_SCRIPT ${PROJECT_SOURCE_DIR}/examples/python/softmax.py
               NEW_WORKFLOW ${PROJECT_SOURCE_DIR}/scripts/ci/github.yml)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/report/page/page)
warpmark_embed(warpmark_objects page_parts.h PAGE_STYLE ${page}.css PAGE_DRAWING ${page}_drawing.js
               PAGE_SCRIPT ${page}.js)

if(WARPMARK_HAS_CUDA)
    target_sources(warpmark_parts PRIVATE device/launchers.cu)
    target_sources(warpmark_objects PRIVATE device/cache.c device/ceilings.c device/context.c device/cupti_library.c
                   device/driver_launch.c device/kernel_handles.c
                   device/gate.c device/memory.c device/ptx_module.c device/ranges.c device/trace.c device/api_trace.c
                   device/counting.c device/pc_sampling.c)
    if(EXISTS ${WARPMARK_CUPTI_INCLUDE}/cupti_range_profiler.h)
        target_sources(warpmark_objects PRIVATE device/metric_names.c device/range_profiler.c
                       device/sass_metrics.c)
        target_include_directories(warpmark_objects PRIVATE
                                   $<$<COMPILE_LANGUAGE:C>:${CMAKE_CURRENT_SOURCE_DIR}/device/c_headers>)
    else()
        target_sources(warpmark_objects PRIVATE device/no_range_profiler.c)
    endif()
    target_include_directories(warpmark_objects SYSTEM PRIVATE ${WARPMARK_CUPTI_INCLUDE})
    list(APPEND libraries CUDA::cudart_static)
else()
    target_sources(warpmark_objects PRIVATE device/host_only.c)
endif()
target_link_libraries(warpmark_objects PUBLIC warpmark_parts ${libraries})

# The objects are joined into one whose only global names are those of the public header, so that
# a user's own `allocate` or `run_free` cannot clash with ours.
set(sealed ${CMAKE_CURRENT_BINARY_DIR}/sealed.o)
add_custom_command(OUTPUT ${sealed}
                   COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${sealed} $<TARGET_OBJECTS:warpmark_objects>
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${sealed}
                   DEPENDS warpmark_objects $<TARGET_OBJECTS:warpmark_objects>
                   COMMAND_EXPAND_LISTS VERBATIM)

add_library(warpmark_library STATIC main.c ${sealed} $<TARGET_OBJECTS:warpmark_parts>)
add_library(warpmark::warpmark ALIAS warpmark_library)
warpmark_own_code(warpmark_library)
set_target_properties(warpmark_library PROPERTIES OUTPUT_NAME warpmark EXPORT_NAME warpmark)
target_include_directories(warpmark_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(warpmark_library PUBLIC ${libraries})
