# What find_package(noiseloom) reads, from lib/cmake/noiseloom of an installation.
if(NOT TARGET noiseloom::shared)
    include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
    get_filename_component(noiseloom_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    noiseloom_import("${noiseloom_prefix}/include" "${noiseloom_prefix}/lib"
                     "${noiseloom_prefix}/${noiseloom_shared_folder}")
endif()
