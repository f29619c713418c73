# Builds the libraries with cargo, and gives the targets noiseloom::shared and noiseloom::static.
# Use it through add_subdirectory or FetchContent, or install it for find_package and pkg-config.
cmake_minimum_required(VERSION 3.21)

get_filename_component(workspace "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(noiseloom VERSION ${version} LANGUAGES C)

set(NOISELOOM_PREBUILT "" CACHE PATH "A folder in which cargo has already built the libraries")
include(cmake/targets.cmake)

if(NOISELOOM_PREBUILT)
    set(built "${NOISELOOM_PREBUILT}")
else()
    set(built "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
endif()
noiseloom_import("${CMAKE_CURRENT_SOURCE_DIR}/include" "${built}" "${built}")
set(linked ${noiseloom_static_file} ${noiseloom_import_file})
list(TRANSFORM linked PREPEND "${built}/")

if(NOT NOISELOOM_PREBUILT)
    find_program(NOISELOOM_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
    # Unoptimised noise is too slow even for a game's debug build.
    add_custom_target(noiseloom_cargo ALL
        COMMAND "${NOISELOOM_CARGO}" build --locked --release --package noiseloom-c
                --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
        WORKING_DIRECTORY "${workspace}"
        BYPRODUCTS "${built}/${noiseloom_shared_file}" ${linked}
        USES_TERMINAL VERBATIM)
    add_dependencies(noiseloom::shared noiseloom_cargo)
    add_dependencies(noiseloom::static noiseloom_cargo)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(CMakePackageConfigHelpers)
    write_basic_package_version_file(noiseloom-config-version.cmake COMPATIBILITY SameMajorVersion)
    list(TRANSFORM noiseloom_system_libraries PREPEND -l OUTPUT_VARIABLE private_flags)
    list(JOIN private_flags " " private_flags)
    configure_file(cmake/noiseloom.pc.in noiseloom.pc @ONLY)

    install(FILES include/noiseloom.h DESTINATION include)
    install(FILES ${linked} DESTINATION lib)
    install(PROGRAMS "${built}/${noiseloom_shared_file}" DESTINATION ${noiseloom_shared_folder})
    install(FILES cmake/noiseloom-config.cmake cmake/targets.cmake
                  "${CMAKE_CURRENT_BINARY_DIR}/noiseloom-config-version.cmake"
            DESTINATION lib/cmake/noiseloom)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/noiseloom.pc" DESTINATION lib/pkgconfig)
    install(FILES "${workspace}/LICENSE-MIT" "${workspace}/LICENSE-APACHE"
            DESTINATION share/doc/noiseloom)
endif()
