# The files that cargo writes on each system, and what Rust's standard library needs there.
if(MSVC)
    set(noiseloom_shared_file noiseloom_c.dll)
    set(noiseloom_import_file noiseloom_c.dll.lib)
    set(noiseloom_static_file noiseloom_c.lib)
elseif(WIN32)
    set(noiseloom_shared_file noiseloom_c.dll)
    set(noiseloom_import_file libnoiseloom_c.dll.a)
    set(noiseloom_static_file libnoiseloom_c.a)
else()
    set(noiseloom_shared_file libnoiseloom_c${CMAKE_SHARED_LIBRARY_SUFFIX})
    set(noiseloom_static_file libnoiseloom_c.a)
endif()
if(WIN32)
    set(noiseloom_shared_folder bin)
    set(noiseloom_system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
else()
    set(noiseloom_shared_folder lib)
    set(noiseloom_system_libraries ${CMAKE_DL_LIBS} m)
    if(NOT ANDROID)
        list(APPEND noiseloom_system_libraries pthread)
    endif()
endif()

# Defines both targets, from the folders of the header and of each library.
function(noiseloom_import headers static_folder shared_folder)
    add_library(noiseloom::shared SHARED IMPORTED GLOBAL)
    set_target_properties(noiseloom::shared PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${headers}"
        IMPORTED_LOCATION "${shared_folder}/${noiseloom_shared_file}")
    if(WIN32)
        set_target_properties(noiseloom::shared PROPERTIES
            IMPORTED_IMPLIB "${static_folder}/${noiseloom_import_file}")
    endif()

    add_library(noiseloom::static STATIC IMPORTED GLOBAL)
    set_target_properties(noiseloom::static PROPERTIES
        INTERFACE_INCLUDE_DIRECTORIES "${headers}"
        INTERFACE_LINK_LIBRARIES "${noiseloom_system_libraries}"
        IMPORTED_LOCATION "${static_folder}/${noiseloom_static_file}")
endfunction()
