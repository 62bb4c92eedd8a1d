# The Python package: the library as a shared object, with the two libraries that it needs. The build
# folder's python/ is a copy that can be imported. pyproject.toml installs the component `python`.
set(package ${CMAKE_CURRENT_BINARY_DIR}/warpmark)

add_library(warpmark_python MODULE $<TARGET_OBJECTS:warpmark_objects>)
warpmark_own_code(warpmark_python)
target_link_libraries(warpmark_python PRIVATE $<TARGET_PROPERTY:warpmark_objects,LINK_LIBRARIES>)
# A framework in the same process has a CUDA runtime of its own.
target_link_options(warpmark_python PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
set_target_properties(warpmark_python PROPERTIES OUTPUT_NAME warpmark LINKER_LANGUAGE C
                      LIBRARY_OUTPUT_DIRECTORY ${package}/lib INSTALL_RPATH $ORIGIN)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} warpmark/*.py)
foreach(source ${sources})
    configure_file(${source} ${source} COPYONLY)
endforeach()

if(NOT WARPMARK_PYTHON)
    return()
endif()
install(TARGETS warpmark_python DESTINATION warpmark/lib COMPONENT python EXCLUDE_FROM_ALL)

# Each goes under its soname, with the licence that its Debian or Red Hat package installed.
foreach(name cjson csv)
    string(TOUPPER WARPMARK_${name}_LIBRARY path)
    file(REAL_PATH ${${path}} file)
    string(REGEX MATCH "lib${name}\\.so\\.[0-9]+" soname ${file})
    install(FILES ${file} RENAME ${soname} DESTINATION warpmark/lib COMPONENT python EXCLUDE_FROM_ALL)
    file(GLOB licences /usr/share/doc/lib${name}[0-9]/copyright /usr/share/licenses/*${name}/*)
    if(NOT licences)
        message(WARNING "warpmark: found no licence of lib${name}; add it before you distribute the wheel")
    endif()
    install(FILES ${licences} DESTINATION warpmark/licenses/${name} COMPONENT python EXCLUDE_FROM_ALL)
endforeach()
install(FILES /usr/share/common-licenses/LGPL-2.1 OPTIONAL DESTINATION warpmark/licenses/csv
        COMPONENT python EXCLUDE_FROM_ALL)
install(FILES NOTICE DESTINATION warpmark/licenses COMPONENT python EXCLUDE_FROM_ALL)
