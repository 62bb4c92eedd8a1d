find_path(WARPMARK_CJSON_INCLUDE cjson/cJSON.h REQUIRED)
find_library(WARPMARK_CJSON_LIBRARY cjson REQUIRED)
find_path(WARPMARK_CSV_INCLUDE csv.h REQUIRED)
find_library(WARPMARK_CSV_LIBRARY csv REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
     support/*.c stats/*.c core/*.c results/*.c compare/*.c report/*.c worker/*.c
     driver/*.c cli/*.c)
set(libraries ${WARPMARK_CJSON_LIBRARY} ${WARPMARK_CSV_LIBRARY} m ${CMAKE_DL_LIBS} Threads::Threads)

# Unit tests link these objects, whose names are all still visible.
add_library(warpmark_objects OBJECT ${sources} device/monitor.c device/profiler.c)
warpmark_own_code(warpmark_objects)
set_target_properties(warpmark_objects PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(warpmark_objects PUBLIC . include)
target_include_directories(warpmark_objects SYSTEM PUBLIC ${WARPMARK_CJSON_INCLUDE} ${WARPMARK_CSV_INCLUDE})
target_link_libraries(warpmark_objects PUBLIC ${libraries})

set(plots ${PROJECT_SOURCE_DIR}/plots)
warpmark_embed(warpmark_objects plots.h
               PLOT_STYLE ${plots}/style.gp PLOT_SWEEP ${plots}/sweep.gp PLOT_POINTS ${plots}/points.gp
               PLOT_ROOFLINE ${plots}/roofline.gp PLOT_PHASES ${plots}/phases.gp
               PLOT_VERDICTS ${plots}/verdicts.gp PLOT_TREND ${plots}/trend.gp)
warpmark_embed(warpmark_objects page_style.h PAGE_STYLE ${CMAKE_CURRENT_SOURCE_DIR}/report/page.css)

function(describe_compiler language)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    string(STRIP "${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}}" flags)
    string(REGEX REPLACE "([\\\"])" "\\\\\\1" flags "${flags}")
    set(BUILD_${language}_FLAGS "${flags}" PARENT_SCOPE)
    set(BUILD_${language}_COMPILER
        "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}" PARENT_SCOPE)
endfunction()
describe_compiler(C)

if(WARPMARK_HAS_CUDA)
    describe_compiler(CUDA)
    set(BUILD_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
    add_library(warpmark_device STATIC device/launchers.cu)
    warpmark_own_code(warpmark_device)
    target_include_directories(warpmark_device PRIVATE . include)
    target_compile_definitions(warpmark_device PRIVATE
                               WARPMARK_TOOLKIT_VERSION="${CMAKE_CUDA_COMPILER_VERSION}")
    target_sources(warpmark_objects PRIVATE device/ceilings.c device/context.c device/cupti_library.c
                   device/gate.c device/memory.c device/ranges.c device/trace.c device/watch.c)
    target_include_directories(warpmark_objects SYSTEM PRIVATE ${WARPMARK_CUPTI_INCLUDE})
    target_compile_definitions(warpmark_objects PRIVATE WARPMARK_CUPTI_PATH="${WARPMARK_CUPTI_LIBRARY}")
    list(APPEND libraries warpmark_device CUDA::cudart_static stdc++)
    target_link_libraries(warpmark_objects PUBLIC ${libraries})
else()
    target_sources(warpmark_objects PRIVATE device/host_only.c)
endif()
configure_file(build_info.h.in generated/build_info.h)

# The objects are joined into one whose only global names are those of the public header, so that
# a user's own `allocate` or `run_free` cannot clash with ours.
set(sealed ${CMAKE_CURRENT_BINARY_DIR}/sealed.o)
add_custom_command(OUTPUT ${sealed}
                   COMMAND ${CMAKE_LINKER} -r -o ${sealed} $<TARGET_OBJECTS:warpmark_objects>
                   COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${sealed}
                   DEPENDS warpmark_objects $<TARGET_OBJECTS:warpmark_objects>
                   COMMAND_EXPAND_LISTS VERBATIM)

add_library(warpmark_library STATIC main.c ${sealed})
add_library(warpmark::warpmark ALIAS warpmark_library)
warpmark_own_code(warpmark_library)
set_target_properties(warpmark_library PROPERTIES OUTPUT_NAME warpmark)
target_include_directories(warpmark_library PUBLIC include)
target_link_libraries(warpmark_library PUBLIC ${libraries})
